package dev.tidemark.h2;

import dev.tidemark.api.protocol.LargeBytes;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.value.MisfitException;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.stream.Stream;
import org.h2.message.DbException;
import org.h2.util.json.JSONArray;
import org.h2.util.json.JSONNull;
import org.h2.util.json.JSONString;
import org.h2.util.json.JSONStringSource;
import org.h2.util.json.JSONValueTarget;
import org.h2.value.ValueJson;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The H2 types that the standard JDBC mappings do not carry exactly. */
final class H2Mapping extends ColumnMapping {
  private final String declaration;
  private final boolean decimalFloat;
  private final boolean array;
  private final boolean blob;

  private H2Mapping(Column column) {
    super(column);
    this.declaration = column.type().declaration().toUpperCase(Locale.ROOT);
    this.decimalFloat = declaration.startsWith("DECFLOAT");
    this.blob = declaration.startsWith("BINARY LARGE OBJECT") && column.kind() == ValueKind.BINARY;
    this.array = H2Types.ARRAY.matcher(declaration).find();
  }

  static ColumnMapping of(Column column) {
    return switch (column.kind()) {
      case DECIMAL, BINARY, JSON, OTHER -> new H2Mapping(column);
      default -> new ColumnMapping(column);
    };
  }

  @Override
  public Object fit(Object value) throws MisfitException {
    int most = column().type().size();
    if (blob && value instanceof LargeBytes large && (most == 0 || large.length() <= most)) {
      return large;
    }
    Object fitted = super.fit(value);
    if (decimalFloat && fitted instanceof BigDecimal number) {
      String digits = declaration.replaceAll("\\D", "");
      if (!digits.isEmpty() && number.stripTrailingZeros().precision() > Integer.parseInt(digits)) {
        throw new MisfitException("has too many digits");
      }
    } else if (fitted instanceof byte[] bytes
        && isPadded()
        && bytes.length != column().type().size()) {
      throw new MisfitException("is " + bytes.length + " bytes long, and would be padded");
    } else if (column().kind() == ValueKind.JSON || array) {
      try {
        return ValueJson.fromJson((String) fitted).getString();
      } catch (DbException e) {
        throw new MisfitException("is not valid JSON");
      }
    }
    return fitted;
  }

  private boolean isPadded() {
    return declaration.equals("BINARY") || declaration.startsWith("BINARY(");
  }

  // An array travels as a JSON array of its elements' texts.
  @Override
  public Field<?> selected(Field<Object> field) {
    return array ? DSL.field("cast(cast({0} as varchar array) as json)", field) : field;
  }

  @Override
  public Field<Object> placeholder() {
    return column().kind() == ValueKind.JSON ? DSL.field("? format json") : super.placeholder();
  }

  @Override
  public @Nullable Object read(ResultSet rows, int index) throws SQLException {
    if (blob) {
      Blob content = rows.getBlob(index);
      return content == null ? null : SpooledBlob.read(content);
    } else if (!decimalFloat) {
      return super.read(rows, index);
    }
    String text = rows.getString(index);
    if (text == null) {
      return null;
    }
    return text.equals("NaN") || text.endsWith("Infinity")
        ? Double.valueOf(text)
        : new BigDecimal(text);
  }

  @Override
  public void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    if (value instanceof LargeBytes large) {
      statement.setBinaryStream(index, large.open(), large.length());
    } else {
      super.bind(statement, index, array && value != null ? elements((String) value) : value);
    }
  }

  private static @Nullable Object[] elements(String json) throws SQLException {
    if (!(JSONStringSource.parse(json, new JSONValueTarget()) instanceof JSONArray list)) {
      throw new SQLException("The value is not a JSON array.", "22018");
    }
    return Stream.of(list.getArray())
        .map(each ->
            each instanceof JSONString text
                ? text.getString()
                : each instanceof JSONNull ? null : each.toString())
        .toArray();
  }
}
