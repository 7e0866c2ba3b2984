package io.rowsync.documents.sql;

import io.rowsync.database.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcNamedParameter;

/** A statement's text, cut at its {@code :name} parameters so that they can be filled quickly. */
public record Template(List<String> texts, List<String> names) {
  /** As {@link SqlText} leaves it. */
  private static final String QUOTED = "'[^']*+'|`[^`]*+`|/\\*.*?\\*/";

  private static final Pattern QUESTION_MARK = Pattern.compile(QUOTED + "|\\?", Pattern.DOTALL);
  private static final Pattern QUOTED_TEXT = Pattern.compile(QUOTED, Pattern.DOTALL);

  /** Quoted text and the colons of casts and slices are matched only to be passed over. */
  private static final Pattern PARAMETER =
      Pattern.compile(
          QUOTED + "|::|\\[:\\d|:([\\p{L}\\p{N}_$][\\p{L}\\p{N}_$.]*+)", Pattern.DOTALL);

  public static Template of(Object statement) {
    // A ? is an operator of PostgreSQL, which its driver wants doubled.
    String sql =
        QUESTION_MARK
            .matcher(SqlText.print(statement))
            .replaceAll(found -> found.group().equals("?") ? "??" : "$0");
    List<String> texts = new ArrayList<>();
    List<String> names = new ArrayList<>();
    int start = 0;
    for (Matcher found = PARAMETER.matcher(sql); found.find(); ) {
      if (found.group(1) != null) {
        texts.add(sql.substring(start, found.start()));
        names.add(found.group(1));
        start = found.end();
      }
    }
    texts.add(sql.substring(start));
    return new Template(texts, names);
  }

  /** A place in a statement for SQL that is known only when it runs. */
  public static Expression slot(String name) {
    return new JdbcNamedParameter(name);
  }

  static String withoutQuoted(String sql) {
    return QUOTED_TEXT.matcher(sql).replaceAll("''");
  }

  /** Keeps the quotes themselves, and every character's place. */
  static String blankQuoted(String sql) {
    return QUOTED_TEXT
        .matcher(sql)
        .replaceAll(quoted -> "'" + " ".repeat(quoted.group().length() - 2) + "'");
  }

  public Sql fill(Function<String, Sql> parameters) {
    List<Sql> parts = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      parts.add(Sql.of(texts.get(i)));
      parts.add(parameters.apply(names.get(i)));
    }
    parts.add(Sql.of(texts.get(names.size())));
    return Sql.join("", parts);
  }
}
