package io.rowsync.documents.sql;

import java.util.regex.Pattern;
import net.sf.jsqlparser.statement.select.Values;

/**
 * A query that the parser does not understand. Like a VALUES list, it is a source of rows with no
 * parts to look into, and the server gets it as a subquery.
 */
public final class Unparsed extends Values {
  private static final long serialVersionUID = 1L;
  private static final Pattern LAST_LIMIT = Pattern.compile("(?i)\\b(?:LIMIT|FETCH) [^()]*+$");

  private final String sql;
  private final String reason;

  Unparsed(String sql, String reason) {
    this.sql = sql;
    this.reason = reason;
  }

  /** Words that can follow "because". */
  public String reason() {
    return reason;
  }

  boolean endsInLimit() {
    return LAST_LIMIT.matcher(Template.withoutQuoted(sql)).find();
  }

  @Override
  public StringBuilder appendSelectBodyTo(StringBuilder builder) {
    return builder.append(sql);
  }
}
