package io.rowsync.cli.init;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.database.Column;
import io.rowsync.database.SqlType;
import io.rowsync.database.Table;
import io.rowsync.json.Json;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Proposes a rule or a mapping for a column, by its name and a sample of its values. */
record ColumnAdvice(Samples samples) {
  private static final Pattern CODE_NAME =
      Pattern.compile(
          "(.*_)?(status|state|type|kind|code|sku|slug|currency|lang|language|locale|zip|postcode|guid|uuid|isbn|ean|ip|id)");
  private static final Pattern PROSE_NAME =
      Pattern.compile(
          ".*(name|title|label|word|text|note|description|city|country|address|mail)s?");
  private static final Pattern WORD = Pattern.compile("[\\p{Graph}]{1,128}");

  /** Capitals, or digits or an underscore somewhere. */
  private static final Pattern CODE = Pattern.compile("[^a-z]*|.*[\\d_].*");

  private static final int ROWS_FOR_EACH_CHOICE = 10;
  private static final int LONG_TEXT = 500;
  private static final int LEAST_DIMENSIONS = 32;

  /** A field rule, and why. */
  record Rule(String text, String reason) {}

  Optional<Rule> rule(Table table, Column column) throws SQLException {
    List<String> values = samples.of(table, column);
    String name = Names.snake(column.name());
    if (column.is(Column.Trait.TINYINT_ONE) && Set.of("0", "1").containsAll(values)) {
      return Optional.of(new Rule("boolean", "a TINYINT(1) that holds only 0 and 1"));
    }
    if (column.type() == SqlType.BINARY
        && name.endsWith("id")
        && Set.copyOf(values).equals(Set.of("16"))) {
      return Optional.of(new Rule("uuid", "an id of 16 bytes"));
    }
    int dimensions = dimensions(column, values);
    return dimensions >= LEAST_DIMENSIONS
            || (dimensions > 0
                && (column.type().isVector() || name.matches(".*(embedding|vector).*")))
        ? Optional.of(new Rule("vector:" + dimensions, "always " + dimensions + " numbers"))
        : Optional.empty();
  }

  Optional<ObjectNode> mapping(Table table, Column column) throws SQLException {
    List<String> values = samples.of(table, column);
    if (column.type() == SqlType.JSON) {
      return JsonMappings.of(parsed(values));
    }
    return column.type() == SqlType.STRING && isCode(Names.snake(column.name()), values)
        ? Optional.of(JsonMappings.type("keyword"))
        : Optional.empty();
  }

  /** Whether copies of it would weigh on the documents that only refer to its row. */
  boolean isBulky(Table table, Column column) throws SQLException {
    return column.type().isVector()
        || samples.of(table, column).stream().anyMatch(value -> value.length() > LONG_TEXT);
  }

  private static boolean isCode(String name, List<String> values) {
    if (!values.stream().allMatch(WORD.asMatchPredicate())) {
      return false;
    }
    if (CODE_NAME.matcher(name).matches()) {
      return true;
    }
    return !values.isEmpty()
        && !PROSE_NAME.matcher(name).matches()
        && (values.stream().allMatch(CODE.asMatchPredicate())
            || Set.copyOf(values).size() * ROWS_FOR_EACH_CHOICE <= values.size());
  }

  /** 0 unless the values are arrays of numbers of one length, which the type does not fix. */
  private static int dimensions(Column column, List<String> values) {
    if (column.dimensions() > 0
        || (column.type() != SqlType.JSON && column.type() != SqlType.VECTOR)) {
      return 0;
    }
    Set<Integer> lengths =
        parsed(values).stream()
            .map(
                json ->
                    json.isArray() && json.valueStream().allMatch(JsonNode::isNumber)
                        ? json.size()
                        : 0)
            .collect(toSet());
    return lengths.size() == 1 ? lengths.iterator().next() : 0;
  }

  private static List<JsonNode> parsed(List<String> values) {
    return values.stream()
        .filter(Json::isValid)
        .map(Json::tree)
        .filter(json -> !json.isNull())
        .toList();
  }
}
