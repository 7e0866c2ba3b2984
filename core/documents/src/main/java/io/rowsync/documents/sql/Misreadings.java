package io.rowsync.documents.sql;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MySQL's constructs that the parser prints back unchanged, but builds a wrong tree for. */
final class Misreadings {
  private static final String WORD = "[\\p{L}\\p{N}_$]";
  private static final String START = "(?i)(?<!" + WORD + "|[.:@])";
  private static final Pattern CONVERT = Pattern.compile(START + "CONVERT *\\(");
  private static final Pattern INTERVAL = Pattern.compile(START + "INTERVAL ++(?![('\\d]|-\\d)");
  private static final Pattern UNIT =
      Pattern.compile(
          "(?i)(?<="
              + WORD
              + "|[)'`]) ++(?:YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|(?:MICRO)?SECOND)"
              + "\\w*+ *+(?![(.])");
  private static final Set<String> STANDARD_UNITS =
      Set.of("year", "month", "day", "hour", "minute", "second");
  private static final Pattern MEMBER_OF = Pattern.compile(START + "MEMBER +OF *\\(");
  private static final Pattern OPERATOR = Pattern.compile("(?i) *(?:(?:AND|X?OR|IS)\\b|[&|=<>!])");

  private final StringBuilder sql;

  /** The same with quoted text blanked, to search in. */
  private final StringBuilder bare;

  Misreadings(String respelled) {
    sql = new StringBuilder(respelled);
    bare = new StringBuilder(Template.blankQuoted(respelled));
  }

  /** The same statement, in words that the parser reads as the server does. */
  String avoided() {
    lastFirst(INTERVAL).forEach(this::encloseQuantity);
    lastFirst(CONVERT).forEach(this::cast);
    return sql.toString();
  }

  /** The parser takes whatever follows a MEMBER OF for a part of its array. */
  boolean goesOnAfterMemberOf() {
    return lastFirst(MEMBER_OF).stream()
        .map(found -> found.end() + level(found.end()).length() + 1)
        .anyMatch(end -> OPERATOR.matcher(bare).region(end, bare.length()).lookingAt());
  }

  /** In {@code INTERVAL n DAY AND a}, the parser takes all after the first word as the quantity. */
  private void encloseQuantity(MatchResult interval) {
    String rest = level(interval.end());
    Matcher unit = UNIT.matcher(rest);
    if (unit.find()
        && STANDARD_UNITS.stream().anyMatch(unit.group().strip()::equalsIgnoreCase)
        && unit.end() < rest.length()) {
      replace(interval.end() + unit.start(), 0, ")");
      replace(interval.end(), 0, "(");
    }
  }

  /** In {@code CONVERT(a, DATE)}, the parser takes the value for a type. */
  private void cast(MatchResult convert) {
    int comma = level(convert.end()).indexOf(',');
    if (comma >= 0) {
      replace(convert.end() + comma, 1, " AS ");
      replace(convert.start(), convert.end() - convert.start(), "CAST(");
    }
  }

  private void replace(int start, int length, String text) {
    sql.replace(start, start + length, text);
    bare.replace(start, start + length, text);
  }

  /** In this order, an edit moves none of the places that are left. */
  private List<MatchResult> lastFirst(Pattern places) {
    return places
        .matcher(bare.toString())
        .results()
        .sorted(Comparator.<MatchResult>comparingInt(MatchResult::start).reversed())
        .toList();
  }

  /** The text from a place to the end of its parentheses, with deeper text blanked. */
  private String level(int from) {
    StringBuilder level = new StringBuilder();
    for (int i = from, depth = 0; i < bare.length(); i++) {
      char next = bare.charAt(i);
      if (next == ')' && --depth < 0) {
        break;
      }
      level.append(depth > 0 ? ' ' : next);
      depth += next == '(' ? 1 : 0;
    }
    return level.toString();
  }
}
