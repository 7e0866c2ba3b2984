package io.rowsync.source.sql;

import io.rowsync.source.db.SetupException;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.parser.AbstractJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.statement.Statements;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Parses one read-only SELECT, and refuses anything else. */
public final class SelectParser {
  public static final int LONGEST_SQL = 256 * 1024;

  private static final long PARSE_TIMEOUT_MILLIS = 20_000;

  /** Looked for outside quotes, at any depth of the statement. */
  private static final Pattern SIDE_EFFECT =
      Pattern.compile("(?i)\\bINTO\\b|\\bFOR (?:UPDATE|SHARE)\\b|\\bLOCK IN SHARE MODE\\b|:=");

  private SelectParser() {}

  /** The config key is named in errors. */
  public static Select parse(String sql, String configKey) {
    if (sql.length() > LONGEST_SQL) {
      throw new SetupException(
          configKey, "The query is longer than " + LONGEST_SQL + " characters.");
    }
    Statements statements = statements(sql.replaceFirst("^\uFEFF", "").strip(), configKey);
    if (statements == null
        || statements.size() != 1
        || !(statements.get(0) instanceof Select parsed)) {
      throw new SetupException(configKey, "The query must be exactly one SELECT.");
    }
    String bare = Template.withoutQuoted(parsed.toString());
    Matcher sideEffect = SIDE_EFFECT.matcher(bare);
    if (sideEffect.find()) {
      throw new SetupException(
          configKey, "The query must only read. Remove its " + sideEffect.group() + ".");
    }
    if (bare.contains("?")) {
      throw new SetupException(configKey, "Name parameters as :column, not as ?.");
    }
    return unwrap(parsed);
  }

  /** Takes off parentheses that carry nothing of their own. */
  static Select unwrap(Select select) {
    return select instanceof ParenthesedSelect outer
            && outer.getLimit() == null
            && outer.getOrderByElements() == null
            && outer.getWithItemsList() == null
        ? unwrap(outer.getSelect())
        : select;
  }

  /** A SELECT of everything that another gives, for when that one cannot be rewritten. */
  public static PlainSelect wrap(Select select, String alias) {
    return new PlainSelect()
        .addSelectItems(new net.sf.jsqlparser.statement.select.AllColumns())
        .withFromItem(
            new ParenthesedSelect()
                .withSelect(select)
                .withAlias(new net.sf.jsqlparser.expression.Alias(alias)));
  }

  private static @Nullable Statements statements(String sql, String configKey) {
    ExecutorService parsing = Executors.newSingleThreadExecutor();
    try {
      return CCJSqlParserUtil.parseStatements(
          sql,
          parsing,
          parser ->
              parser
                  .withDialect(AbstractJSqlParser.Dialect.MYSQL)
                  .withTimeOut(PARSE_TIMEOUT_MILLIS));
    } catch (JSQLParserException e) {
      throw new SetupException(
          configKey,
          "The query cannot be parsed" + where(e) + ". If the server runs it, put it in a view.");
    } finally {
      parsing.shutdownNow();
    }
  }

  /** Gives the place but not the text there, which may come from any file on the worker. */
  private static String where(Throwable error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof ParseException syntax && syntax.currentToken != null) {
        Token next = Objects.requireNonNullElse(syntax.currentToken.next, syntax.currentToken);
        return " at line " + next.beginLine + ", column " + next.beginColumn;
      }
    }
    return "";
  }
}
