package dev.tidemark.sqlserver;

import dev.tidemark.api.schema.Column;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.value.MisfitException;
import dev.tidemark.engine.value.Values;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** How a column's values reach SQL Server and come back. */
final class SqlServerMapping extends ColumnMapping {
  private static final DateTimeFormatter OFFSET_TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern(" xxx")
          .toFormatter(Locale.ROOT);

  private final NativeType type;
  private final Carrier carrier;
  private final boolean holdsAnyText;

  SqlServerMapping(Column column) {
    this(column, true);
  }

  SqlServerMapping(Column column, boolean holdsAnyText) {
    super(column);
    this.holdsAnyText = holdsAnyText;
    this.type = NativeType.of(column.type());
    this.carrier = Carrier.of(column.kind());
  }

  @Override
  public Object fit(Object value) throws MisfitException {
    Object fitted = super.fit(value);
    Limits.check(fitted, type);
    if (!holdsAnyText
        && fitted instanceof String text
        && (text.indexOf(0) >= 0 || !Values.isWellFormed(text))) {
      throw new MisfitException(
          "holds U+0000 or half of a surrogate pair, which this server lacks");
    }
    return fitted;
  }

  @Override
  public Field<?> selected(Field<Object> field) {
    return switch (type.name()) {
      // The server decodes its own code pages: Java's tables differ from them in places.
      case "char", "varchar" ->
          cast(
              field,
              type.size() > 0 && type.size() <= NativeType.MAX_CHARS
                  ? "nvarchar(" + type.size() + ")"
                  : "nvarchar(max)");
      case "text", "xml" -> cast(field, "nvarchar(max)");
      // The driver reads an early datetimeoffset by the Julian calendar, and may move its day.
      case "datetimeoffset" -> cast(field, "nvarchar(34)");
      case "hierarchyid" -> cast(field, "nvarchar(4000)");
      case "geography", "geometry" -> cast(field, "varbinary(max)");
      default -> field;
    };
  }

  @Override
  public @Nullable Object read(ResultSet rows, int index) throws SQLException {
    if (!type.name().equals("datetimeoffset")) {
      return super.read(rows, index);
    }
    String text = rows.getString(index);
    return text == null ? null : OffsetDateTime.parse(text, OFFSET_TIME);
  }

  @Override
  public Field<Object> placeholder() {
    return converted(parameter());
  }

  /** Returns a parameter of the carrier's type. Text has no cast, which could cut it short. */
  Field<Object> parameter() {
    Field<Object> parameter = DSL.field("?");
    return carrier == Carrier.DECIMAL
        ? cast(parameter, carrier.sql(0, column().type().scale()))
        : parameter;
  }

  /** Returns a carried value in the column's type and collation, so that its index is used. */
  Field<Object> converted(Field<Object> carried) {
    String collation = type.collation().isEmpty() ? "database_default" : type.collation();
    Field<Object> collated = DSL.field("{0} collate " + collation, carried);
    return switch (type.name()) {
      case "nchar" -> DSL.field("{0} collate " + collation, cast(carried, "nvarchar(4000)"));
      case "nvarchar", "ntext" -> collated;
      case "char", "varchar", "text" ->
          cast(collated, type.size() == 0 ? "varchar(max)" : "varchar(8000)");
      // Style 1 keeps the white space between elements.
      case "xml" -> DSL.field("convert(xml, {0}, 1)", carried);
      case "money", "smallmoney", "geography", "geometry" -> cast(carried, type.sql());
      default -> carrier == Carrier.NVARCHAR ? cast(carried, type.sql()) : carried;
    };
  }

  /**
   * Returns a carried value, which fits the column, as an update assigns it. Without the cast,
   * Babelfish would put the text of an {@code nchar} through a code page.
   */
  Field<Object> assigned(Field<Object> carried) {
    return type.name().equals("nchar") ? cast(carried, type.sql()) : converted(carried);
  }

  private static Field<Object> cast(Field<Object> value, String type) {
    return DSL.field("cast({0} as " + type + ")", value);
  }

  @Override
  public void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    Object carried = Carrier.carried(value);
    if (carried == null) {
      statement.setNull(index, carrier.jdbcType());
    } else if (carried instanceof String text) {
      statement.setNString(index, text); // Unicode, whatever sendStringParametersAsUnicode says.
    } else {
      statement.setObject(index, carried);
    }
  }
}
