package io.rowsync.cli.files;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The connectors' keys that a pipeline file spells in a way of its own. */
public final class PipelineKeys {
  /** The start of the keys of one query: a document's, or a nested one's. */
  static final String QUERY_PREFIX = "documents\\.[^.]+\\.(?:nested\\.[^.]+\\.)*+";

  private static final Pattern JSON_KEY =
      Pattern.compile(
          "(documents\\.[^.]+\\.(?:mappings|settings)|index\\.(?:mappings|settings)|search$)(\\..*)?");
  private static final Pattern QUERY_KEY =
      Pattern.compile("(" + QUERY_PREFIX + "|transforms\\.[^.]+\\.)query");
  private static final Pattern FIELDS_KEY = Pattern.compile(QUERY_PREFIX + "fields");
  private static final Pattern LIST_KEY =
      Pattern.compile("documents|transforms|predicates|" + QUERY_PREFIX + "nested");

  private PipelineKeys() {}

  /** The key that holds JSON, if this is one or leads into one. */
  public static Optional<String> jsonKey(String key) {
    Matcher matcher = JSON_KEY.matcher(key);
    return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
  }

  public static boolean isQuery(String key) {
    return QUERY_KEY.matcher(key).matches();
  }

  /** Whether the keys below this one are named after columns. */
  public static boolean isFields(String key) {
    return FIELDS_KEY.matcher(key).matches();
  }

  /** Whether the key lists the names that are below it. */
  public static boolean isList(String key) {
    return LIST_KEY.matcher(key).matches();
  }

  /** The lists that these keys imply, as {@code documents=a} for {@code documents.a.query}. */
  public static Map<String, String> lists(Collection<String> keys) {
    Map<String, Set<String>> names = new LinkedHashMap<>();
    for (String key : keys) {
      for (int dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) {
        if (isList(key.substring(0, dot))) {
          names
              .computeIfAbsent(key.substring(0, dot), list -> new LinkedHashSet<>())
              .add(key.substring(dot + 1).split("\\.", 2)[0]);
        }
      }
    }
    Map<String, String> lists = new LinkedHashMap<>();
    names.forEach((key, items) -> lists.put(key, String.join(",", items)));
    return lists;
  }
}
