package io.rowsync.documents.sql;

import io.rowsync.database.Sql;
import io.rowsync.documents.sql.TableUse.Ref;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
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

    Optional<Ref> confined(String name) {
      return inner == null ? column(name) : inner.output(name).flatMap(inner::confinedByResult);
    }

    boolean isOpaque() {
      return use == null && inner == null;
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
  private boolean aggregatedInSubquery;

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

  /** Whether an output row can stand for several input rows. */
  boolean isGrouped() {
    return select.getGroupBy() != null
        || aggregatedInSubquery
        || !Parts.of(Clauses.expressions(select)).aggregates.isEmpty();
  }

  /** An aggregate of an outer query's columns alone groups that query, not the one it stands in. */
  void groupOuterQueries(List<Expression> aggregates) {
    for (Expression aggregate : aggregates) {
      List<Scope> owners = ownersOfColumns(aggregate);
      if (!owners.contains(this)) {
        owners.forEach(owner -> owner.aggregatedInSubquery = true);
      }
    }
  }

  private List<Scope> ownersOfColumns(Expression expression) {
    return Parts.of(List.of(expression)).columns.stream()
        .flatMap(column -> ownerOf(column).stream())
        .toList();
  }

  /** The table column that an expression is, if it is nothing more than one. */
  public Optional<Ref> resolve(Expression expression) {
    return follow(expression, Source::column);
  }

  /** The same, if only that table's rows with some value make the rows of FROM that have it. */
  Optional<Ref> confined(Expression expression) {
    return follow(expression, Source::confined);
  }

  /** The same for the result's rows, where a LIMIT, a window or a group may bring in others. */
  Optional<Ref> confinedByResult(Expression expression) {
    if (Clauses.isLimited(select) || Clauses.hasTotals(select)) {
      return Optional.empty();
    }
    List<List<Ref>> divisions = new ArrayList<>();
    Clauses.partitions(select).forEach(partition -> divisions.add(all(partition, this::resolve)));
    if (isGrouped()) {
      divisions.add(groupedColumns());
    }
    List<Expression> distinctOn =
        Clauses.distinctOn(select).stream().<Expression>map(SelectItem::getExpression).toList();
    if (!distinctOn.isEmpty()) {
      divisions.add(all(distinctOn, item -> resolve(selected(item).orElse(item))));
    }
    return confined(expression)
        .filter(column -> divisions.stream().allMatch(by -> decides(by, column)));
  }

  private static boolean decides(List<Ref> columns, Ref column) {
    List<Ref> key = column.use().keyColumns();
    return columns.contains(column) || (!key.isEmpty() && columns.containsAll(key));
  }

  private static List<Ref> all(
      List<Expression> expressions, Function<Expression, Optional<Ref>> meaning) {
    return expressions.stream().flatMap(expression -> meaning.apply(expression).stream()).toList();
  }

  private Optional<Ref> follow(
      Expression expression, BiFunction<Source, String, Optional<Ref>> into) {
    return Clauses.withoutParentheses(expression) instanceof Column column
        ? sourceOf(column).flatMap(source -> into.apply(source, nameOf(column)))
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
        .flatMap(inner -> inner.output(nameOf(column)).map(inner::origin))
        .orElse(bare);
  }

  /** A column of FROM by its name, whether or not it is selected. */
  public Optional<Expression> input(String name) {
    return input(null, name);
  }

  /** The table columns that GROUP BY names, by expression, label or number. */
  public List<Ref> groupedColumns() {
    return all(Clauses.groups(select), this::grouped);
  }

  /** A column of FROM wins over a label, unless its name is ambiguous there. */
  private Optional<Ref> grouped(Expression group) {
    Optional<Expression> selected = selected(group);
    if (selected.isEmpty()) {
      return resolve(group);
    }
    List<Source> holders =
        Clauses.withoutParentheses(group) instanceof Column label
            ? holders(nameOf(label))
            : List.of();
    Optional<Ref> output = selected.flatMap(this::resolve);
    if (holders.isEmpty()) {
      return output;
    }
    return resolve(group).filter(input -> holders.size() == 1 || output.equals(Optional.of(input)));
  }

  /** For the clauses that may also name a result column, by its label or number. */
  Optional<Ref> resolveOrSelected(Expression expression) {
    return resolve(expression).or(() -> selected(expression).flatMap(this::resolve));
  }

  Optional<Source> sourceOf(Column column) {
    return ownerOf(column).flatMap(owner -> owner.find(qualifierOf(column), nameOf(column)));
  }

  private Optional<Scope> ownerOf(Column column) {
    if (find(qualifierOf(column), nameOf(column)).isPresent()) {
      return Optional.of(this);
    }
    return outer == null ? Optional.empty() : outer.ownerOf(column);
  }

  /** Whether this is a name that USING shares with the right side of a RIGHT or FULL JOIN. */
  boolean isMergedFromRight(Expression expression) {
    return Clauses.withoutParentheses(expression) instanceof Column column
        && qualifierOf(column) == null
        && ownerOf(column)
            .filter(owner -> owner.hasRightJoin() && owner.holders(nameOf(column)).size() > 1)
            .isPresent();
  }

  private List<Source> holders(String column) {
    return sources.stream().filter(source -> source.has(column)).toList();
  }

  private Optional<Expression> selected(Expression reference) {
    Expression bare = Clauses.withoutParentheses(reference);
    if (bare instanceof LongValue number) {
      // After a star, an item's place is not its column's number.
      return select.getSelectItems().stream()
          .<Expression>map(SelectItem::getExpression)
          .takeWhile(item -> !(item instanceof AllColumns))
          .skip(Math.max(0, number.getValue() - 1))
          .findFirst();
    }
    return bare instanceof Column label && qualifierOf(label) == null
        ? output(nameOf(label))
        : Optional.empty();
  }

  private static String nameOf(Column column) {
    return Clauses.unquote(column.getColumnName());
  }

  private static @Nullable String qualifierOf(Column column) {
    return column.getTable() == null || column.getTable().getName() == null
        ? null
        : Clauses.unquote(column.getTable().getName());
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
        .min(Comparator.comparing(Source::isOpaque));
  }

  private static String labelOf(SelectItem<?> item) {
    if (item.getAlias() != null) {
      return Clauses.unquote(item.getAlias().getName());
    }
    return item.getExpression() instanceof Column column
        ? nameOf(column)
        : item.getExpression().toString();
  }
}
