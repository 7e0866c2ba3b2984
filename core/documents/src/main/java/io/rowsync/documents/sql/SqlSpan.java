package io.rowsync.documents.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;

/** A stretch of a statement, as it was typed. */
public record SqlSpan(Kind kind, String text) {
  /** What the server takes the text for. */
  public enum Kind {
    CODE,
    /** A string or a name, with its quotes. */
    QUOTED,
    COMMENT
  }

  /** Cuts a statement for PostgreSQL, or else for MySQL in its default mode. No text is lost. */
  public static List<SqlSpan> split(String sql, boolean postgres) {
    SqlText text = postgres ? new PostgresSqlText(sql, "") : new MySqlText(sql, Set.of(), "");
    List<SqlSpan> spans = new ArrayList<>();
    int start = 0;
    for (Matcher token = text.tokens().matcher(sql); token.find(); ) {
      Kind kind = kind(token, postgres);
      if (kind != Kind.CODE) {
        spans.add(new SqlSpan(Kind.CODE, sql.substring(start, token.start())));
        spans.add(new SqlSpan(kind, token.group()));
        start = token.end();
      }
    }
    spans.add(new SqlSpan(Kind.CODE, sql.substring(start)));
    return spans;
  }

  private static Kind kind(Matcher found, boolean postgres) {
    String token = found.group();
    if (token.startsWith("--") || token.startsWith("/*") || (!postgres && token.startsWith("#"))) {
      return Kind.COMMENT;
    }
    boolean inDollars = postgres && found.group(1) != null;
    return inDollars || token.endsWith("'") || token.endsWith("\"") || token.endsWith("`")
        ? Kind.QUOTED
        : Kind.CODE;
  }
}
