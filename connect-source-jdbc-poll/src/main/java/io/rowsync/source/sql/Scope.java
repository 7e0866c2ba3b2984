package io.rowsync.source.sql;

import io.rowsync.source.db.Sql;
import io.rowsync.source.sql.TableUse.Ref;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** One SELECT with the items of its FROM, which give its column names their meaning. */
public final class Scope {
  /** An item of FROM: a table, a subquery, or with neither, something that is not looked into. */
  record Source(String alias, @Nullable TableUse use, @Nullable Scope inner) {
    boolean has(String column) {
      return use != null
          ? use.column(column).isPresent()
          : inner == null || inner.output(column).isPresent();
    }

    Optional<Ref> column(String name) {
      if (use != null) {
        return use.column(name);
      }
      return inner == null ? Optional.empty() : inner.output(name).flatMap(inner::resolve);
    }

    Column spell(String column) {
      // In quotes, PostgreSQL finds a name only in the case in which it is stored.
      String stored =
          use == null ? column : use.column(column).map(ref -> ref.column().name()).orElse(column);
      return new Column(new Table(Sql.quote(alias)), Sql.quote(stored));
    }
  }

  /**
   * A join and the items on its right.
   *
   * @param byName the equalities that USING or NATURAL stand for
   */
  record Joined(Join join, List<Source> sources, List<EqualsTo> byName) {}

  final List<Source> sources = new ArrayList<>();
  final List<Joined> joins = new ArrayList<>();
  final boolean isWithQuery;
  private final @Nullable Scope outer;
  private final PlainSelect select;

  Scope(PlainSelect select, @Nullable Scope outer, boolean isWithQuery) {
    this.isWithQuery = isWithQuery;
    this.select = select;
    this.outer = outer;
  }

  public PlainSelect select() {
    return select;
  }

  /** The table that FROM starts with, looking into a subquery that stands there. */
  public Optional<TableUse> firstTable() {
    return sources.stream()
        .findFirst()
        .flatMap(
            first ->
                first.inner() == null
                    ? Optional.ofNullable(first.use())
                    : first.inner().firstTable());
  }

  /** This scope, and each subquery on the way to its {@link #firstTable}. */
  List<Scope> downToFirstTable() {
    return Stream.iterate(this, scope -> scope != null, scope -> scope.sources.get(0).inner())
        .toList();
  }

  /** How this SELECT can name a column of its {@link #firstTable}. */
  public Optional<Expression> spell(Ref column) {
    Source first = sources.get(0);
    return (first.inner() == null
            ? Optional.of(column.column().name())
            : first.inner().labelOf(column))
        .map(first::spell);
  }

  /** The label of a result column that shows a table's column. */
  public Optional<String> labelOf(Ref column) {
    Stream<String> throughStars =
        sources.stream()
            .flatMap(
                source ->
                    source.inner() == null
                        ? Stream.of(column.column().name())
                        : source.inner().labelOf(column).stream());
    return Stream.concat(select.getSelectItems().stream().map(Scope::labelOf), throughStars)
        .filter(label -> output(label).flatMap(this::resolve).filter(column::equals).isPresent())
        .findFirst();
  }

  /** The key columns of the tables in FROM. */
  List<String> keys() {
    return sources.stream()
        .flatMap(source -> Stream.ofNullable(source.use()))
        .flatMap(use -> use.key().expressions().stream())
        .toList();
  }

  /** Whether {@link #keys} tell all rows of FROM apart. */
  boolean hasKeysOnly() {
    return !sources.isEmpty()
        && sources.stream()
            .allMatch(source -> source.use() != null && !source.use().table().key().isEmpty());
  }

  boolean hasRightJoin() {
    return joins.stream().anyMatch(joined -> joined.join().isRight() || joined.join().isFull());
  }

  /** The table column that an expression is, if it is nothing more than one. */
  public Optional<Ref> resolve(Expression expression) {
    return Clauses.withoutParentheses(expression) instanceof Column column
        ? sourceOf(column).flatMap(source -> source.column(Clauses.unquote(column.getColumnName())))
        : Optional.empty();
  }

  /** The expression behind a result column. */
  public Optional<Expression> output(String label) {
    List<SelectItem<?>> items = select.getSelectItems();
    return items.stream()
        .filter(item -> label.equalsIgnoreCase(labelOf(item)))
        .min(Comparator.comparing(item -> !label.equals(labelOf(item))))
        .<Expression>map(SelectItem::getExpression)
        .or(() -> items.stream().flatMap(item -> throughStar(item, label).stream()).findFirst());
  }

  /** What computes an expression, followed through the subqueries that only pass it on. */
  public Expression origin(Expression expression) {
    Expression bare = Clauses.withoutParentheses(expression);
    if (bare instanceof ParenthesedSelect subquery
        && subquery.getSelect() instanceof PlainSelect inner) {
      return inner.getSelectItem(0).getExpression();
    }
    if (!(bare instanceof Column column)) {
      return bare;
    }
    return sourceOf(column)
        .map(Source::inner)
        .flatMap(inner -> inner.output(Clauses.unquote(column.getColumnName())).map(inner::origin))
        .orElse(bare);
  }

  /** A column of FROM by its name, whether or not it is selected. */
  public Optional<Expression> input(String name) {
    return input(null, name);
  }

  /** The table columns that GROUP BY names, by expression, label or number. */
  public List<Ref> groupedColumns() {
    return Clauses.groups(select).stream()
        .flatMap(group -> resolveOrSelected(group).stream())
        .toList();
  }

  /** For the clauses that may also name a result column, by its label or number. */
  Optional<Ref> resolveOrSelected(Expression expression) {
    return resolve(expression).or(() -> selected(expression).flatMap(this::resolve));
  }

  Optional<Source> sourceOf(Column column) {
    String qualifier =
        column.getTable() == null || column.getTable().getName() == null
            ? null
            : Clauses.unquote(column.getTable().getName());
    return find(qualifier, Clauses.unquote(column.getColumnName()))
        .or(() -> outer == null ? Optional.empty() : outer.sourceOf(column));
  }

  private Optional<Expression> selected(Expression reference) {
    if (reference instanceof LongValue number
        && number.getValue() >= 1
        && number.getValue() <= select.getSelectItems().size()) {
      return Optional.of(select.getSelectItem((int) number.getValue() - 1).getExpression());
    }
    return reference instanceof Column label
        ? output(Clauses.unquote(label.getColumnName()))
        : Optional.empty();
  }

  private Optional<Expression> throughStar(SelectItem<?> item, String label) {
    if (item.getExpression() instanceof AllTableColumns some) {
      return input(Clauses.unquote(some.getTable().getName()), label);
    }
    return item.getExpression() instanceof AllColumns ? input(label) : Optional.empty();
  }

  private Optional<Expression> input(@Nullable String qualifier, String name) {
    return find(qualifier, name).map(source -> source.spell(name));
  }

  private Optional<Source> find(@Nullable String qualifier, String column) {
    // A source whose columns are unknown may have any, so it is asked last.
    return sources.stream()
        .filter(
            source ->
                (qualifier == null || source.alias().equalsIgnoreCase(qualifier))
                    && source.has(column))
        .min(Comparator.comparing(source -> source.use() == null && source.inner() == null));
  }

  private static String labelOf(SelectItem<?> item) {
    if (item.getAlias() != null) {
      return Clauses.unquote(item.getAlias().getName());
    }
    return item.getExpression() instanceof Column column
        ? Clauses.unquote(column.getColumnName())
        : item.getExpression().toString();
  }
}
