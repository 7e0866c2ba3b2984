package io.rowsync.documents.sql;

import io.rowsync.database.SqlType;
import io.rowsync.record.FieldType;
import io.rowsync.record.ShapedJson;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JsonAggregateFunction;
import net.sf.jsqlparser.expression.JsonFunction;
import net.sf.jsqlparser.expression.JsonFunctionType;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Tells the shape of the JSON that a query builds, so that it can be mapped and searched. */
public final class JsonShapes {
  private static final Schema UNKNOWN = FieldType.JSON.schema();
  private static final Pattern EMPTY =
      Pattern.compile(
          "(?i)(CAST\\()?'(\\[]|\\{})'(::jsonb?| AS JSONB?\\))?|JSONB?_(BUILD_)?(ARRAY|OBJECT) ?\\( *\\)");

  /** A name that the index takes for one field. */
  private static final Pattern KEY = Pattern.compile("'([^.'\\\\\\s][^.'\\\\]*)'");

  private final Scope scope;
  private final TableGraph graph;

  private JsonShapes(Scope scope, TableGraph graph) {
    this.scope = scope;
    this.graph = graph;
  }

  /** Empty unless the expression is known to give an array or an object of known types. */
  public static Optional<Schema> of(Expression expression, Scope scope, TableGraph graph) {
    Schema shape = new JsonShapes(scope, graph).shape(expression);
    return shape.type().isPrimitive()
        ? Optional.of(shape).filter(ShapedJson::isFields)
        : Optional.of(ShapedJson.like(shape));
  }

  private Schema shape(Expression given) {
    Expression expression = Clauses.withoutParentheses(given);
    if (expression instanceof Column column) {
      return column(column);
    }
    if (expression instanceof ParenthesedSelect subquery) {
      return graph.scopes().stream()
          .filter(inner -> inner.select().equals(subquery.getSelect()))
          .findFirst()
          .map(
              inner ->
                  new JsonShapes(inner, graph)
                      .shape(inner.select().getSelectItem(0).getExpression()))
          .orElse(UNKNOWN);
    }
    if (expression instanceof JsonAggregateFunction aggregate) {
      return aggregate.getType() == JsonFunctionType.ARRAY
          ? arrayOf(aggregate.getExpression())
          : ShapedJson.FIELDS;
    }
    if (expression instanceof JsonFunction json && !json.getKeyValuePairs().isEmpty()) {
      List<Object> arguments = new ArrayList<>();
      json.getKeyValuePairs()
          .forEach(pair -> Collections.addAll(arguments, pair.getKey(), pair.getValue()));
      return object(arguments);
    }
    if (expression instanceof AnalyticExpression filtered && filtered.getExpression() != null) {
      return call(filtered.getName(), List.of(filtered.getExpression()));
    }
    return expression instanceof Function function
            && function.getParameters() != null
            && !function.getParameters().isEmpty()
        ? call(function.getName(), function.getParameters())
        : UNKNOWN;
  }

  private Schema call(String name, List<? extends Expression> arguments) {
    return switch (String.valueOf(name).toLowerCase(Locale.ROOT)) {
      case "json_arrayagg", "json_agg", "jsonb_agg" -> arrayOf(arguments.get(0));
      case "json_objectagg", "json_object_agg", "jsonb_object_agg" -> ShapedJson.FIELDS;
      case "json_build_object", "jsonb_build_object" -> object(arguments);
      case "concat", "concat_ws", "lower", "upper" -> FieldType.STRING.schema();
      // What stands in for no rows must fit the same mapping.
      case "coalesce", "ifnull" ->
          arguments.stream().skip(1).allMatch(other -> EMPTY.matcher(other.toString()).matches())
              ? shape(arguments.get(0))
              : UNKNOWN;
      default -> UNKNOWN;
    };
  }

  private Schema column(Column column) {
    return scope
        .resolve(column)
        .map(ref -> scalar(ref.column().type()))
        .or(
            () ->
                scope
                    .sourceOf(column)
                    .map(Scope.Source::inner)
                    .flatMap(
                        inner ->
                            inner
                                .output(Clauses.unquote(column.getColumnName()))
                                .map(new JsonShapes(inner, graph)::shape)))
        .orElse(UNKNOWN);
  }

  private Schema arrayOf(Expression element) {
    Schema shape = shape(element);
    return shape.equals(UNKNOWN) ? UNKNOWN : SchemaBuilder.array(shape).optional().build();
  }

  /** The arguments are names and values in turn. */
  private Schema object(List<?> arguments) {
    SchemaBuilder struct = SchemaBuilder.struct().optional();
    for (int i = 0; i + 1 < arguments.size(); i += 2) {
      Matcher key = KEY.matcher(String.valueOf(arguments.get(i)));
      if (!key.matches() || struct.field(key.group(1)) != null) {
        return UNKNOWN;
      }
      struct.field(
          key.group(1), arguments.get(i + 1) instanceof Expression value ? shape(value) : UNKNOWN);
    }
    return struct.fields().isEmpty() ? UNKNOWN : struct.build();
  }

  /**
   * Each server spells times in its own way inside JSON, and not in ISO 8601. A LABEL may be of any
   * type, and PostgreSQL gives a composite or an hstore as an object.
   */
  private static Schema scalar(SqlType type) {
    return switch (type) {
      case INTEGER, UNSIGNED_BIGINT, DECIMAL, FLOAT, DOUBLE, BOOLEAN, STRING, TEXT, ENUM, UUID ->
          type.schema();
      case DATE, DATETIME, TIMESTAMP, TIME -> FieldType.KEYWORD.schema();
      default -> UNKNOWN;
    };
  }
}
