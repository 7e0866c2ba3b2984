package io.rowsync.migrate.logstash;

import io.rowsync.migrate.input.Node;
import io.rowsync.migrate.input.Place;
import java.util.ArrayList;
import java.util.List;

/** The three sections of a Logstash config. */
record Pipeline(List<Statement> inputs, List<Statement> filters, List<Statement> outputs) {
  /** A plugin, or a choice between lists of them. */
  sealed interface Statement {}

  record Plugin(String name, Node settings) implements Statement {}

  /** An {@code else if} is a branch of its own in {@code otherwise}. */
  record Branch(Place place, Condition condition, List<Statement> then, List<Statement> otherwise)
      implements Statement {}

  /** What an {@code if} tests, or a part of it. */
  sealed interface Condition {}

  /** A comparison, {@code in}, {@code not in}, or a word such as {@code and}. */
  record Operation(Condition left, String operator, Condition right) implements Condition {}

  record Not(Condition condition) implements Condition {}

  /** A field, written as {@code [a][b]}. */
  record Selector(String reference) implements Condition {}

  /** A string, a number, a list or the text of a regular expression. */
  record Literal(Node value) implements Condition {}

  static Pipeline empty() {
    return new Pipeline(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  void addAll(Pipeline other) {
    inputs.addAll(other.inputs);
    filters.addAll(other.filters);
    outputs.addAll(other.outputs);
  }
}
