package io.rowsync.migrate.logstash;

import io.rowsync.migrate.input.Place;
import io.rowsync.migrate.input.Refusal;
import io.rowsync.migrate.logstash.Pipeline.Branch;
import io.rowsync.migrate.logstash.Pipeline.Condition;
import io.rowsync.migrate.logstash.Pipeline.Literal;
import io.rowsync.migrate.logstash.Pipeline.Not;
import io.rowsync.migrate.logstash.Pipeline.Operation;
import io.rowsync.migrate.logstash.Pipeline.Selector;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Decides a branch for all rows of an input at once, which works if it tests no column. */
record Conditions(Event event, Place place) {
  static boolean holds(Branch branch, Event event) {
    return new Conditions(event, branch.place()).isTrue(branch.condition());
  }

  private boolean isTrue(Condition condition) {
    Object value = value(condition);
    return value != null && !value.equals(false);
  }

  private @Nullable Object value(Condition condition) {
    if (condition instanceof Literal literal) {
      return literal.value().plain();
    }
    if (condition instanceof Not not) {
      return !isTrue(not.condition());
    }
    if (condition instanceof Selector selector) {
      if (isTags(selector) && !event.rowTags.isEmpty()) {
        throw perRow("tags");
      }
      return constant(Event.name(selector.reference(), place));
    }
    Operation operation = (Operation) condition;
    Condition left = operation.left();
    Condition right = operation.right();
    return switch (operation.operator()) {
      case "and" -> isTrue(left) && isTrue(right);
      case "nand" -> !(isTrue(left) && isTrue(right));
      case "or" -> isTrue(left) || isTrue(right);
      case "xor" -> isTrue(left) != isTrue(right);
      case "==" -> Objects.equals(value(left), value(right));
      case "!=" -> !Objects.equals(value(left), value(right));
      case "in" -> holdsIn(left, right);
      case "not in" -> !holdsIn(left, right);
      case "=~" -> matches(value(left), value(right));
      case "!~" -> !matches(value(left), value(right));
      default ->
          throw place.refuse(
              "A branch on "
                  + operation.operator()
                  + " cannot be carried over. Put it into the statement.");
    };
  }

  private @Nullable Object constant(String name) {
    event.requireCarriedOver(name, place);
    Event.Field field = event.find(name).orElse(null);
    if (field == null || field instanceof Event.Constant) {
      return field instanceof Event.Constant constant ? constant.value() : null;
    }
    throw perRow(name);
  }

  /** A test for a tag is the same for all rows, unless a filter gives that tag to some. */
  private boolean holdsIn(Condition part, Condition whole) {
    Object wanted = value(part);
    return isIn(
        wanted, isTags(whole) && !event.rowTags.contains(wanted) ? constant("tags") : value(whole));
  }

  private boolean isTags(Condition condition) {
    return condition instanceof Selector selector
        && Event.name(selector.reference(), place).equals("tags");
  }

  private Refusal perRow(String name) {
    return place.refuse(
        "This branch depends on each row's "
            + name
            + ", and cannot be carried over. Put the test into the statement, with WHERE or CASE. A row that a WHERE leaves out is deleted.");
  }

  private static boolean isIn(@Nullable Object part, @Nullable Object whole) {
    return part != null
        && (whole instanceof List<?> list
            ? list.contains(part)
            : whole instanceof String text && text.contains(part.toString()));
  }

  private boolean matches(@Nullable Object text, @Nullable Object regex) {
    try {
      return text instanceof String given
          && Pattern.compile(String.valueOf(regex)).matcher(given).find();
    } catch (PatternSyntaxException e) {
      throw place.refuse("Cannot read the regular expression: " + e.getDescription() + ".");
    }
  }
}
