package io.rowsync.documents.plan;

import io.rowsync.database.Parameter;
import io.rowsync.database.SetupException;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.documents.build.ChildQuery;
import io.rowsync.documents.build.Shape;
import io.rowsync.documents.build.Shape.Cell;
import io.rowsync.documents.spec.NestedAs;
import io.rowsync.documents.spec.QuerySpec;
import io.rowsync.documents.sql.ChildQueries;
import io.rowsync.documents.sql.Scope;
import io.rowsync.documents.sql.TableUse.Ref;
import io.rowsync.documents.sql.Template;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.sf.jsqlparser.statement.select.PlainSelect;

/**
 * Plans the queries whose rows go into a field of another row.
 *
 * @param inServerZone whether their TIMESTAMP values will come in the server's zone and not in UTC
 */
record NestedPlanner(Analysis analysis, boolean inServerZone) {

  /** The row that a nested query takes its parameters from. */
  interface Parent {
    /** The cell that holds a parameter's value. */
    Cell cell(String parameter, String configKey);

    /** The table column that the value comes from, if it is just that. */
    Optional<Ref> column(String parameter);
  }

  /** Plans a level's nested queries, which may add columns to it. */
  List<Shape.Nested> below(Level level) throws SQLException {
    List<Shape.Nested> planned = new ArrayList<>();
    for (QuerySpec.Nested nested : level.spec().nested()) {
      planned.add(plan(nested, level));
    }
    return planned;
  }

  Shape.Nested plan(QuerySpec.Nested nested, Parent parent) throws SQLException {
    QuerySpec spec = nested.query();
    PlainSelect select = ChildQueries.plain(analysis.parse(spec));
    Template asWritten = Template.of(select);
    Map<String, SqlType> types = new LinkedHashMap<>();
    List<Cell> parameters = new ArrayList<>();
    for (String name : asWritten.names().stream().distinct().toList()) {
      Cell cell = parent.cell(name, spec.sqlKey());
      parameters.add(cell);
      types.put(name, cell.type());
    }
    Scope scope = analysis.add(spec, select, parent::column);
    Sql probe =
        asWritten.fill(
            name -> Sql.of("?", Parameter.sample(types.getOrDefault(name, SqlType.STRING))));
    Level level = new Level(analysis, spec, scope, probe);
    List<Shape.Field> fields = level.fields(label -> false, List.of(), inServerZone);
    requireFit(nested, fields);
    List<Shape.Nested> deeper = below(level);
    ChildQuery query =
        ChildQueries.batch(scope, analysis.graph, types, level.shown(), level.width());
    List<Object> samples = types.values().stream().<Object>map(Parameter::sample).toList();
    Shape shape =
        new Shape(analysis.describe(spec, query.select(List.of(samples))), true, fields, deeper);
    return new Shape.Nested(nested.name(), nested.single(), nested.as(), parameters, query, shape);
  }

  private static void requireFit(QuerySpec.Nested nested, List<Shape.Field> fields) {
    if (nested.as() == NestedAs.OBJECTS) {
      return;
    }
    boolean isValues = nested.as() == NestedAs.VALUES;
    String problem = null;
    if (fields.size() != (isValues ? 1 : 2)) {
      problem =
          "takes %s, and the query gives %s. Select no others, or give them the rule skip."
              .formatted(
                  isValues ? "one column" : "two columns, a name and a value",
                  fields.stream().map(Shape.Field::name).toList());
    } else if (!nested.query().nested().isEmpty()) {
      problem = "leaves no place for nested queries.";
    } else if (!isValues && nested.single()) {
      problem = "always gives one object. Drop single.";
    } else if (isValues && !nested.single() && fields.get(0).cell().type().isVector()) {
      problem =
          "would give several vectors to one field, which no index takes. Use objects, or single.";
    }
    if (problem != null) {
      throw new SetupException(
          nested.query().prefix() + "as", (isValues ? "values " : "fields ") + problem);
    }
  }
}
