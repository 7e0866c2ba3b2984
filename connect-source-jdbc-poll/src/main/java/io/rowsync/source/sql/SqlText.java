package io.rowsync.source.sql;

import io.rowsync.source.db.SetupException;
import io.rowsync.source.db.Sql;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Respells a statement so that the parser reads it as the server does. The result is one line with
 * no comments, strings in single quotes that are escaped only by doubling, and names in backticks.
 */
final class SqlText {
  /** Words that are plain names to the server, but keywords of other dialects to the parser. */
  private static final Set<String> FOREIGN_KEYWORDS =
      Set.of(
          """
          absent excludes extend file final full global go ilike includes map minus nocycle number
          output pivot preferring prewhere prior qualify sample sel semi settings statement unpivot
          uuid"""
              .split("\\s"));

  /** A noncharacter. The parser takes any backslash before a quote for an escape of that quote. */
  private static final char HIDDEN_BACKSLASH = '\uFDD0';

  private static final String NOT_A_STRING =
      "`[^`]*+`|/\\*.*?\\*/|(?:#|--(?=\\s|$))[^\\r\\n]*+|\\s++|--|\\|\\||:?[\\p{L}\\p{N}_$@]++"
          + "|['\"`]|/\\*";
  private static final Pattern ESCAPING_TOKEN =
      tokens("'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\"");
  private static final Pattern PLAIN_TOKEN = tokens("'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"");

  private final String sql;
  private final Set<String> modes;
  private final String configKey;

  private SqlText(String sql, Set<String> modes, String configKey) {
    this.sql = sql;
    this.modes = modes;
    this.configKey = configKey;
  }

  /** The modes are the server's {@code sql_mode}, which decides what quotes and || mean. */
  static String respell(String sql, Set<String> modes, String configKey) {
    SqlText text = new SqlText(sql.replaceFirst("^\uFEFF", ""), modes, configKey);
    return (text.backslashEscapes() ? ESCAPING_TOKEN : PLAIN_TOKEN)
        .matcher(text.sql)
        .replaceAll(token -> Matcher.quoteReplacement(text.respell(token)))
        .strip();
  }

  /** Prints a statement that was parsed from respelled text, for the server. */
  static String print(Object statement) {
    return statement.toString().replace(HIDDEN_BACKSLASH + "'", "\\'");
  }

  private String respell(MatchResult found) {
    String token = found.group();
    if (Set.of("'", "\"", "`", "/*").contains(token)) {
      throw new SetupException(configKey, "The query has a " + token + " that is never closed.");
    }
    if (token.startsWith("/*!") || token.startsWith("/*M!")) {
      throw new SetupException(
          configKey, "The query has SQL inside a /*! comment. Write it out, or remove it.");
    }
    return switch (token.charAt(0)) {
      case '`' -> token;
      case '\'' -> string(token);
      case '"' -> modes.contains("ANSI_QUOTES") ? name(token) : " " + string(token) + " ";
      case '/' -> token.startsWith("/*+") ? token.replaceAll("\\s+", " ") : " ";
      case '#' -> " ";
      case '-' -> token.equals("--") && !isAtLineEnd(found) ? "- -" : " ";
      case '|' -> modes.contains("PIPES_AS_CONCAT") ? token : " OR ";
      default -> token.isBlank() ? " " : word(found);
    };
  }

  private String word(MatchResult found) {
    String word = found.group();
    boolean qualified = sql.startsWith(".", found.start() - 1);
    String lower = word.toLowerCase(Locale.ROOT);
    if (isCalled(found)) {
      return word;
    }
    if (lower.equals("mod") && !qualified) {
      return "%";
    }
    return FOREIGN_KEYWORDS.contains(lower) ? Sql.quote(word) : word;
  }

  private String string(String token) {
    StringBuilder text = new StringBuilder("'");
    for (int i = 1; i < token.length() - 1; i++) {
      char next = token.charAt(i);
      boolean escape = next == '\\' && backslashEscapes();
      if (escape || next == token.charAt(0)) {
        next = token.charAt(++i);
      }
      text.append(next == '\'' ? "'" : escape && next != '"' ? "\\" : "").append(next);
    }
    return text.append('\'').toString().replace("\\'", HIDDEN_BACKSLASH + "'");
  }

  private static String name(String token) {
    return Sql.quote(token.substring(1, token.length() - 1).replace("\"\"", "\""));
  }

  private boolean isCalled(MatchResult word) {
    return sql.startsWith("(", word.end()) || sql.startsWith(" (", word.end());
  }

  private boolean isAtLineEnd(MatchResult dashes) {
    return dashes.end() == sql.length() || Character.isWhitespace(sql.charAt(dashes.end()));
  }

  private boolean backslashEscapes() {
    return !modes.contains("NO_BACKSLASH_ESCAPES");
  }

  private static Pattern tokens(String strings) {
    return Pattern.compile(strings + "|" + NOT_A_STRING, Pattern.DOTALL);
  }
}
