package io.rowsync.source.sql;

import io.rowsync.source.db.Sql;
import io.rowsync.source.sql.TableUse.Ref;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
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
      return new Column(new net.sf.jsqlparser.schema.Table(Sql.quote(alias)), Sql.quote(column));
    }
  }

  final List<Source> sources = new ArrayList<>();
  final @Nullable Scope outer;
  private final PlainSelect select;

  Scope(PlainSelect select, @Nullable Scope outer) {
    this.select = select;
    this.outer = outer;
  }

  public PlainSelect select() {
    return select;
  }

  /** The first item of FROM, if that is a table. */
  public Optional<TableUse> firstTable() {
    return sources.stream().findFirst().map(Source::use);
  }

  /** The keys of everything in FROM; empty if an item has none. */
  public Optional<List<String>> allKeys() {
    List<String> keys = new ArrayList<>();
    for (Source source : sources) {
      if (source.use() == null || source.use().table().key().isEmpty()) {
        return Optional.empty();
      }
      keys.addAll(source.use().key().expressions());
    }
    return Optional.of(keys);
  }

  /** The table column that an expression is, if it is nothing more than one. */
  public Optional<Ref> resolve(Expression expression) {
    return Clauses.withoutParentheses(expression) instanceof Column column
        ? sourceOf(column).flatMap(source -> source.column(Clauses.unquote(column.getColumnName())))
        : Optional.empty();
  }

  /** The expression behind a result column. */
  public Optional<Expression> output(String label) {
    for (SelectItem<?> item : select.getSelectItems()) {
      Expression expression = item.getExpression();
      if (item.getAlias() == null && expression instanceof AllColumns) {
        String only =
            expression instanceof AllTableColumns some
                ? Clauses.unquote(some.getTable().getName())
                : null;
        Optional<Expression> found = input(only, label);
        if (found.isPresent()) {
          return found;
        }
      } else if (label.equalsIgnoreCase(labelOf(item))) {
        return Optional.of(expression);
      }
    }
    return Optional.empty();
  }

  /** A column of FROM by its name, whether or not it is selected. */
  public Optional<Expression> input(String name) {
    return input(null, name);
  }

  /** The table columns that GROUP BY names, by expression, label or number. */
  public List<Ref> groupedColumns() {
    return Clauses.groups(select).stream()
        .flatMap(group -> resolve(group).or(() -> selected(group).flatMap(this::resolve)).stream())
        .toList();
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
