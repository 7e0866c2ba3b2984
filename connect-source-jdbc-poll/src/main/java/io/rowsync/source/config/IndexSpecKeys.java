package io.rowsync.source.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.rowsync.database.SetupException;
import io.rowsync.json.Json;
import io.rowsync.record.IndexSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Reads {@code documents.D.mappings} and {@code documents.D.settings}. */
final class IndexSpecKeys {
  private static final String MAPPINGS = "mappings";

  /** Every record carries them. */
  private static final int MAX_BYTES = 32 * 1024;

  private IndexSpecKeys() {}

  /**
   * What the documents of one topic declare together. Any of them may be the first to reach the
   * index, so each carries all of it.
   */
  static IndexSpec read(List<String> prefixes, Function<String, @Nullable String> valueOf) {
    IndexSpec all = IndexSpec.NONE;
    for (String prefix : prefixes) {
      for (String part : List.of(MAPPINGS, "settings")) {
        String text = valueOf.apply(prefix + part);
        if (text != null) {
          all = add(all, parse(prefix + part, part, text), prefix + part);
        }
      }
    }
    return all;
  }

  private static IndexSpec add(IndexSpec others, IndexSpec own, String key) {
    Optional<String> conflict = others.conflictWith(own);
    if (conflict.isPresent()) {
      throw new SetupException(
          key, "Another document of the same topic defines " + conflict.get() + " differently.");
    }
    IndexSpec all = others.with(own);
    if (all.body().toString().getBytes(UTF_8).length > MAX_BYTES) {
      throw new SetupException(
          key,
          "Every record carries the mappings and settings, so they may take "
              + MAX_BYTES
              + " bytes. Move long word lists to an index template.");
    }
    return all;
  }

  private static IndexSpec parse(String key, String part, String text) {
    JsonNode value;
    try {
      value = Json.tree(text);
    } catch (DataException e) {
      throw new SetupException(key, String.valueOf(e.getMessage()));
    }
    if (!value.isObject()) {
      throw new SetupException(key, "Must be one JSON object.");
    }
    if (value.has(part)) {
      throw new SetupException(key, "Leave out the outer \"" + part + "\".");
    }
    if (part.equals(MAPPINGS)) {
      value.forEachEntry((name, member) -> requireNoField(key, name, member));
    }
    JsonNode body = JsonNodeFactory.instance.objectNode().set(part, value);
    return IndexSpec.of(body);
  }

  private static void requireNoField(String key, String name, JsonNode member) {
    if (!name.startsWith("_") && member.path("type").isTextual()) {
      throw new SetupException(
          key,
          name.equals(IndexSpec.PROPERTIES)
              ? "Name the field that has this type."
              : "Put the field " + name + " under \"properties\".");
    }
  }
}
