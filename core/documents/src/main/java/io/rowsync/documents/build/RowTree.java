package io.rowsync.documents.build;

import io.rowsync.database.Database;
import io.rowsync.database.Parameter;
import io.rowsync.database.ResultColumn;
import io.rowsync.database.Row;
import io.rowsync.database.SchemaChangedException;
import io.rowsync.database.ServerLimitException;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlErrors;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A row with the rows nested in it, one list for each of its shape's nested fields. */
public final class RowTree {
  final Row row;
  final List<List<RowTree>> nested;

  private RowTree(Row row, Shape shape) {
    this.row = row;
    this.nested = shape.nested().isEmpty() ? List.of() : new ArrayList<>();
  }

  /** Runs a query, then one more for each nested level below it. */
  public static List<RowTree> read(Database database, Sql sql, Shape shape, MemoryBudget budget)
      throws SQLException {
    List<RowTree> trees = rows(database, sql, shape, budget);
    nest(database, trees, shape, budget);
    return trees;
  }

  /** The same for rows that have been read already. */
  static List<RowTree> of(Database database, List<Row> rows, Shape shape, MemoryBudget budget)
      throws SQLException {
    List<RowTree> trees = rows.stream().map(row -> new RowTree(row, shape)).toList();
    nest(database, trees, shape, budget);
    return trees;
  }

  /**
   * Passes on a query's rows, and fails if they are not as planned or not whole.
   *
   * @return whether the server could vouch for twice as many
   */
  static boolean stream(Database database, Sql sql, Shape shape, Consumer<Row> onRow)
      throws SQLException {
    try {
      database.stream(sql, columns -> requirePlanned(shape.columns(), columns), onRow);
      return !shape.computed() || database.requireLastResultWhole();
    } catch (ServerLimitException e) {
      throw new BatchTooLargeException(String.valueOf(e.getMessage()));
    } catch (SQLException e) {
      if (SqlErrors.isTooLarge(e)) {
        throw BatchTooLargeException.forMemory();
      }
      throw e;
    }
  }

  private static List<RowTree> rows(Database database, Sql sql, Shape shape, MemoryBudget budget)
      throws SQLException {
    List<RowTree> trees = new ArrayList<>();
    Consumer<Row> keep =
        row -> {
          budget.spend(row.weight());
          trees.add(new RowTree(row, shape));
        };
    if (!stream(database, sql, shape, keep)) {
      budget.noteNearServerLimit();
    }
    return trees;
  }

  private static void nest(
      Database database, List<RowTree> parents, Shape shape, MemoryBudget budget)
      throws SQLException {
    for (Shape.Nested nested : shape.nested()) {
      // Parents with equal parameters share one list, so a lookup row is read once.
      Map<List<@Nullable String>, List<RowTree>> byParameters = new LinkedHashMap<>();
      for (RowTree parent : parents) {
        List<@Nullable String> texts = new ArrayList<>(nested.parameters().size());
        nested.parameters().forEach(cell -> texts.add(cell.text(parent.row)));
        parent.nested.add(byParameters.computeIfAbsent(texts, absent -> new ArrayList<>()));
      }
      nest(database, fill(database, nested, byParameters, budget), nested.shape(), budget);
    }
  }

  private static List<RowTree> fill(
      Database database,
      Shape.Nested nested,
      Map<List<@Nullable String>, List<RowTree>> byParameters,
      MemoryBudget budget)
      throws SQLException {
    ChildQuery query = nested.query();
    List<List<Object>> parameters =
        byParameters.keySet().stream().map(texts -> bind(nested, texts)).toList();
    List<List<RowTree>> lists = List.copyOf(byParameters.values());
    List<RowTree> all = new ArrayList<>();
    for (int first = 0; first < parameters.size(); first += query.mostParents()) {
      List<List<Object>> some =
          parameters.subList(first, Math.min(first + query.mostParents(), parameters.size()));
      var parentOf = query.parentOf(some);
      for (RowTree child : rows(database, query.select(some), nested.shape(), budget)) {
        lists.get(first + parentOf.applyAsInt(child.row)).add(child);
        all.add(child);
      }
    }
    return all;
  }

  private static List<Object> bind(Shape.Nested nested, List<@Nullable String> texts) {
    List<Object> values = new ArrayList<>(texts.size());
    for (Shape.Cell cell : nested.parameters()) {
      values.add(new Parameter(cell.type(), texts.get(values.size())));
    }
    return values;
  }

  private static void requirePlanned(List<ResultColumn> planned, List<ResultColumn> found) {
    boolean same = planned.size() == found.size();
    for (int i = 0; same && i < planned.size(); i++) {
      same =
          planned.get(i).label().equals(found.get(i).label())
              && planned.get(i).readsLike(found.get(i));
    }
    if (!same) {
      throw new SchemaChangedException("The query's columns have changed");
    }
  }
}
