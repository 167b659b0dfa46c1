package dev.tidemark.testkit.faults;

/**
 * One call of a data source, a connection, a statement or a result.
 *
 * @param method the method's name
 * @param sql the statement that it runs or belongs to, or empty for a call of the connection
 */
public record JdbcCall(String method, String sql) {
  /** Returns whether it runs a statement. */
  public boolean runsStatement() {
    return method.startsWith("execute");
  }

  /** Returns whether it runs a statement, or borrows, sets up, commits or returns a connection. */
  public boolean isStep() {
    return runsStatement() || (sql.isEmpty() && !method.endsWith("Statement"));
  }

  /** Returns whether it commits, through JDBC or through SQL. */
  public boolean isCommit() {
    return method.equals("commit") || (runsStatement() && sql.equalsIgnoreCase("commit"));
  }

  @Override
  public String toString() {
    return sql.isEmpty() ? method : method + " of " + sql;
  }
}
