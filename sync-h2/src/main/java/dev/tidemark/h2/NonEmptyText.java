package dev.tidemark.h2;

import dev.tidemark.api.schema.Column;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.value.MisfitException;

/** Text in H2's Oracle mode, which stores NULL for empty text. */
final class NonEmptyText extends ColumnMapping {
  NonEmptyText(Column column) {
    super(column);
  }

  @Override
  public Object fit(Object value) throws MisfitException {
    Object fitted = super.fit(value);
    if (fitted.equals("")) {
      throw new MisfitException("is empty, and in Oracle mode would become NULL");
    }
    return fitted;
  }
}
