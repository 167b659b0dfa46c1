package dev.tidemark.sqlite.internal;

import dev.tidemark.api.schema.ColumnType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plain digits in a column that keeps text, and an integer or a float in any other. */
final class DecimalForm extends StoredForm<BigDecimal> {
  private static final MathContext SHOWN = new MathContext(TypeNames.EXACT_DIGITS);
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,4})?");
  private static final int USUAL_SCALE = 20;
  private static final double MOST_UNITS = Math.pow(10, TypeNames.EXACT_DIGITS);

  private final ColumnType type;
  private final boolean asText;

  /** How many of its last digit make 1, or NaN if no float holds that exactly. */
  private final double unitsInOne;

  DecimalForm(ColumnType type, boolean asText) {
    super(BigDecimal.class);
    this.type = type;
    this.asText = asText;
    boolean hasUnit =
        type.size() > 0 && type.scale() >= 0 && type.scale() <= TypeNames.EXACT_DIGITS;
    this.unitsInOne = hasUnit ? Math.pow(10, type.scale()) : Double.NaN;
  }

  @Override
  @Nullable BigDecimal read(Object stored) {
    return switch (stored) {
      case Long whole -> scaled(BigDecimal.valueOf(whole));
      case Double real when Double.isFinite(real) -> {
        // Of all decimals of 15 digits, only one can be nearest to a float.
        double units = Math.rint(real * unitsInOne);
        yield Math.abs(units) < MOST_UNITS && units / unitsInOne == real
            ? BigDecimal.valueOf((long) units, type.scale())
            : scaled(meantBy(real));
      }
      case String text when NUMBER.matcher(text).matches() -> scaled(new BigDecimal(text));
      default -> null;
    };
  }

  // The host's 0.1 + 0.2 is 0.30 in a column of cents: what lies past 15 digits is the float's.
  private BigDecimal meantBy(double real) {
    BigDecimal full = BigDecimal.valueOf(real);
    BigDecimal shown = full.round(SHOWN);
    boolean noise = shown.doubleValue() == real || (!hasScale(full) && hasScale(shown));
    return (noise ? shown : full).stripTrailingZeros();
  }

  private boolean hasScale(BigDecimal number) {
    return type.size() > 0
        && (number.scale() <= type.scale() || number.stripTrailingZeros().scale() <= type.scale());
  }

  private BigDecimal scaled(BigDecimal number) {
    return number.setScale(
        hasScale(number) ? type.scale() : Math.max(number.scale(), 0), RoundingMode.UNNECESSARY);
  }

  @Override
  Object write(BigDecimal value) {
    if (asText) {
      return value.toPlainString();
    }
    return value.compareTo(BigDecimal.valueOf(value.longValue())) == 0
        ? (Object) value.longValue()
        : (Object) value.doubleValue();
  }

  @Override
  List<Object> variants(BigDecimal value, Set<ZoneOffset> offsets) {
    if (!asText) {
      return List.of(write(value));
    }
    int least = Math.max(value.stripTrailingZeros().scale(), 0);
    int most = Math.max(least + 1, type.size() > 0 ? type.scale() : USUAL_SCALE);
    return IntStream.rangeClosed(least, most)
        .mapToObj(scale -> write(value.setScale(scale, RoundingMode.UNNECESSARY)))
        .toList();
  }
}
