package io.rowsync.database;

/**
 * A column of a result, as the driver describes it.
 *
 * @param sortable whether ORDER BY may name it
 * @param tinyintOne whether it is MySQL's TINYINT(1), which other tools take for a boolean
 */
public record ResultColumn(
    String label, SqlType type, Typing typing, boolean sortable, boolean tinyintOne) {
  public static ResultColumn exact(String label, SqlType type, boolean sortable) {
    return new ResultColumn(label, type, Typing.EXACT, sortable, false);
  }

  /** How far the type can be relied on. */
  public enum Typing {
    EXACT,
    /** A table's column, of whose type the catalogue may know more. */
    COLUMN,
    /** An expression or a UNION, whose type varies with the server's plan and the parameters. */
    EXPRESSION,
    /** An expression that gives nothing but NULL. */
    ONLY_NULL
  }

  /** Whether what was planned for this column can read one that is found later. */
  public boolean readsLike(ResultColumn found) {
    if (!isExpression() && !found.isExpression()) {
      return type == found.type;
    }
    boolean readAsText = isExpression() && family(type) == SqlType.STRING;
    return found.typing == Typing.ONLY_NULL || readAsText || family(type) == family(found.type);
  }

  private boolean isExpression() {
    return typing == Typing.EXPRESSION || typing == Typing.ONLY_NULL;
  }

  private static SqlType family(SqlType type) {
    return switch (type) {
      case TEXT, JSON, ENUM, SET -> SqlType.STRING;
      case PACKED_VECTOR -> SqlType.BINARY;
      case POINT -> SqlType.GEOMETRY;
      case UNSIGNED_BIGINT, DECIMAL, FLOAT, DOUBLE, ONE_BIT, BITS, SIXTY_FOUR_BITS ->
          SqlType.INTEGER;
      default -> type;
    };
  }
}
