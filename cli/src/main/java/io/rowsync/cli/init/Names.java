package io.rowsync.cli.init;

import static java.util.stream.Collectors.joining;

import io.rowsync.database.ForeignKey;
import io.rowsync.database.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the names of tables and columns as English words, and names fields after them. */
final class Names {
  private static final Pattern BETWEEN_WORDS =
      Pattern.compile(
          "[^\\p{L}\\p{N}]+|(?<=[\\p{Ll}\\p{N}])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");
  private static final Pattern NO_PLURAL =
      Pattern.compile(
          ".*(meta|data|media|staff|info|people|children|history|inventory|stock|[^a-z])");
  private static final Pattern REFERENCE = Pattern.compile("(?<=.)_(id|code)$");

  /** The starts that several tables share and that name no table, such as {@code wp_}. */
  private final Set<String> families = new HashSet<>();

  Names(Collection<TableName> tables) {
    Set<String> seen = new HashSet<>();
    for (TableName table : tables) {
      starts(table).stream().filter(start -> !seen.add(start)).forEach(families::add);
    }
    tables.forEach(table -> families.remove(whole(table) + "_"));
    families.add("");
  }

  /** A table's name in the singular, with its prefix. */
  static String whole(TableName table) {
    return singular(snake(table.name()));
  }

  /** What may stand before the name of a table that this one refers to, the likeliest first. */
  List<String> prefixes(TableName table) {
    return starts(table).stream()
        .sorted(Comparator.comparing(start -> !families.contains(start)))
        .toList();
  }

  /** {@code wp_2_}, {@code wp_} and the empty text for {@code wp_2_posts}. */
  private static List<String> starts(TableName table) {
    List<String> starts = new ArrayList<>();
    for (String rest = snake(table.name()) + "_"; !rest.isEmpty(); ) {
      rest = rest.replaceFirst("[^_]*_$", "");
      starts.add(rest);
    }
    return starts;
  }

  /** {@code invoice_line} for {@code InvoiceLine}. */
  static String snake(String name) {
    String words =
        BETWEEN_WORDS.splitAsStream(name).filter(word -> !word.isEmpty()).collect(joining("_"));
    return words.isEmpty() ? "field" : words.toLowerCase(Locale.ROOT);
  }

  /** What one row is: {@code post} for {@code wp_posts}. */
  String thing(TableName table) {
    return without(prefixes(table).get(0), whole(table));
  }

  /** A column's name without that of its table: {@code author} for {@code wp_posts.post_author}. */
  String own(TableName table, String column) {
    return without(thing(table) + "_", snake(column));
  }

  /** What the parent is to the child: {@code author} for {@code author_id}. */
  String role(ForeignKey key) {
    String role = REFERENCE.matcher(own(key.child(), key.columns().get(0))).replaceFirst("");
    String parent = thing(key.parent());
    return key.columns().size() > 1 || role.matches("id|code|object") || role.equals(parent + "id")
        ? parent
        : role;
  }

  /** What a child's row is to its parent: {@code line} for an invoice's {@code invoice_line}. */
  String part(ForeignKey key) {
    String child = thing(key.child());
    String parent = thing(key.parent());
    return child.equals(parent + "meta") ? "meta" : without(parent + "_", child);
  }

  static String plural(String word) {
    if (NO_PLURAL.matcher(word).matches()) {
      return word;
    }
    if (word.matches(".*(s|x|z|ch|sh)")) {
      return word + "es";
    }
    return word.matches(".*[^aeiou]y") ? word.replaceFirst("y$", "ies") : word + "s";
  }

  static String singular(String word) {
    if (word.matches(".*(ss|us|is|news|series)")) {
      return word;
    }
    if (word.matches(".*(ss|tus|x|ch|sh)es")) {
      return word.substring(0, word.length() - 2);
    }
    return word.matches("(?!(.*_)?(mov|cook)ies).+ies")
        ? word.replaceFirst("ies$", "y")
        : word.replaceFirst("(?<=.)s$", "");
  }

  private static String without(String start, String name) {
    return name.startsWith(start) && name.length() > start.length()
        ? name.substring(start.length())
        : name;
  }
}
