package io.rowsync.elasticsearch.search;

import io.rowsync.json.DocumentWriter;
import io.rowsync.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields to take from each document, in their order. They are picked here and not by the
 * server, which would round their numbers to doubles.
 */
public final class Columns {
  /** Stands for all of a document's fields. */
  public static final String ALL = "*";

  private final List<String> names;

  /**
   * No names stand for the whole document.
   *
   * @throws IllegalArgumentException with a sentence that says what is wrong
   */
  public Columns(List<String> given) {
    List<String> listed = given.stream().map(String::strip).filter(n -> !n.isEmpty()).toList();
    names = listed.isEmpty() ? List.of(ALL) : listed;
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (name.contains(ALL) && !name.equals(ALL)) {
        throw new IllegalArgumentException("Column '" + name + "' is a pattern. Name each field.");
      }
      if (!seen.add(name)) {
        throw new IllegalArgumentException("Column '" + name + "' is named twice.");
      }
    }
  }

  public boolean isWholeDocument() {
    return names.size() == 1 && names.get(0).equals(ALL);
  }

  public List<String> names() {
    return names;
  }

  /** The search, asking for whatever the columns need beside the document. */
  public Search neededOf(Search search) {
    return names.contains("_version") ? search.withVersions() : search;
  }

  /** One JSON object on one line. */
  public byte[] json(Hit hit) {
    return isWholeDocument() ? hit.source() : DocumentWriter.write(null, values(hit));
  }

  /** The values as {@link Json#parse} gives them. A field that the document lacks is null. */
  public Map<?, ?> values(Hit hit) {
    Map<?, ?> document = (Map<?, ?>) Objects.requireNonNull(Json.parse(hit.source()));
    Map<Object, @Nullable Object> values = new LinkedHashMap<>();
    for (String name : names) {
      switch (name) {
        case ALL -> values.putAll(document);
        case "_id" -> values.put(name, hit.id());
        case "_index" -> values.put(name, hit.index());
        case "_routing" -> values.put(name, hit.routing());
        case "_version" -> values.put(name, hit.version());
        default -> values.put(name, find(document, name));
      }
    }
    return values;
  }

  /** Any dot of a path may be part of a name. A path through an array gives an array. */
  private static @Nullable Object find(@Nullable Object parent, String path) {
    if (parent instanceof List<?> elements) {
      List<@Nullable Object> found = new ArrayList<>();
      elements.forEach(element -> found.add(find(element, path)));
      return found;
    }
    if (!(parent instanceof Map<?, ?> members)) {
      return null;
    }
    Object found = members.get(path);
    for (int dot = path.indexOf('.'); found == null && dot >= 0; dot = path.indexOf('.', dot + 1)) {
      found = find(members.get(path.substring(0, dot)), path.substring(dot + 1));
    }
    return found;
  }
}
