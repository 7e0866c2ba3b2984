package io.rowsync.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a stored document by value with what a sink would write. */
enum Content {
  /** A write replaces the document. */
  REPLACED,
  /** A write is merged into the document, which rounds its fractions to doubles. */
  MERGED;

  /** What a document should be after some writes, of which there is one unless they merge. */
  byte[] after(@Nullable JsonNode stored, List<byte[]> writes) {
    if (this == REPLACED) {
      return writes.get(0);
    }
    JsonNode merged = stored == null ? MissingNode.getInstance() : stored.deepCopy();
    for (byte[] write : writes) {
      merged = merge(merged, tree(write));
    }
    return merged.toString().getBytes(UTF_8);
  }

  /** The top-level fields that the two do not have in common. */
  List<String> differences(JsonNode is, byte[] wanted) {
    JsonNode should = tree(wanted);
    return namesInEither(should, is).stream()
        .filter(name -> !should.path(name).equals(this::compareScalars, is.path(name)))
        .toList();
  }

  /** The innermost values that the two do not have in common. */
  List<Finding.Value> differingValues(JsonNode is, byte[] wanted) {
    List<Finding.Value> values = new ArrayList<>();
    addDifferences("", tree(wanted), is, values);
    return values;
  }

  private void addDifferences(
      String path, JsonNode should, JsonNode is, List<Finding.Value> values) {
    if (should.isObject() && is.isObject()) {
      for (String name : namesInEither(should, is)) {
        addDifferences(
            path.isEmpty() ? name : path + "." + name, should.path(name), is.path(name), values);
      }
    } else if (should.isArray() && is.isArray()) {
      for (int i = 0; i < Math.max(should.size(), is.size()); i++) {
        addDifferences(path + "[" + i + "]", should.path(i), is.path(i), values);
      }
    } else if (compareScalars(should, is) != 0) {
      values.add(new Finding.Value(path, should, is));
    }
  }

  private static List<String> namesInEither(JsonNode one, JsonNode other) {
    return Stream.concat(one.propertyStream(), other.propertyStream())
        .map(Map.Entry::getKey)
        .distinct()
        .toList();
  }

  private static JsonNode merge(JsonNode stored, JsonNode written) {
    if (stored instanceof ObjectNode object && written.isObject()) {
      written.forEachEntry((name, value) -> object.set(name, merge(object.path(name), value)));
      return object;
    }
    return written;
  }

  private int compareScalars(JsonNode a, JsonNode b) {
    if (!a.isNumber() || !b.isNumber()) {
      return a.equals(b) ? 0 : 1;
    }
    return this == REPLACED || (a.isIntegralNumber() && b.isIntegralNumber())
        ? a.decimalValue().compareTo(b.decimalValue())
        : Double.compare(a.doubleValue(), b.doubleValue());
  }

  static Set<String> fieldNames(JsonNode document) {
    return document.propertyStream().map(Map.Entry::getKey).collect(Collectors.toSet());
  }

  static JsonNode tree(byte[] json) {
    try {
      return Reply.JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
