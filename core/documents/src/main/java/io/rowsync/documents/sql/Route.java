package io.rowsync.documents.sql;

import static java.util.stream.Collectors.joining;

import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;
import io.rowsync.database.Syntax;
import io.rowsync.database.Table;
import io.rowsync.documents.sql.TableUse.Ref;
import java.util.List;
import java.util.stream.Stream;

/**
 * The joins that lead from a document's main table to another table that it reads. They leave out
 * every other condition, so they reach at least the rows that the document does.
 *
 * @param uses the tables on the way, the main one first
 * @param hops the links into each table after the first
 */
public record Route(List<TableUse> uses, List<List<Link>> hops) {

  /** A row of {@code to}'s table counts only if it equals {@code from} in this column. */
  public record Link(Ref from, Ref to) {}

  /** The route of a main table to itself. */
  public static Route of(Table main) {
    return new Route(List.of(new TableUse(main, alias(0))), List.of());
  }

  /** The route to the last table but one. */
  public Route withoutEnd() {
    return new Route(uses.subList(0, hops.size()), hops.subList(0, hops.size() - 1));
  }

  public TableUse end() {
    return uses.get(uses.size() - 1);
  }

  /** The alias that {@link #outward} and {@link #inward} give the table at a step. */
  public static String alias(int step) {
    return "__t" + step;
  }

  public KeyColumns key(int step) {
    return KeyColumns.of(alias(step), uses.get(step).table().key());
  }

  /** A FROM clause that starts at the main table. */
  public String outward() {
    StringBuilder from = new StringBuilder(table(0));
    for (int step = 1; step < uses.size(); step++) {
      from.append(" JOIN ").append(table(step)).append(" ON ").append(condition(step));
    }
    return from.toString();
  }

  /** A FROM clause that starts at the far end, and that the server reads in that order. */
  public String inward(Syntax syntax) {
    StringBuilder from = new StringBuilder(table(hops.size()));
    for (int step = hops.size(); step > 0; step--) {
      from.append(syntax.orderedJoin())
          .append(table(step - 1))
          .append(" ON ")
          .append(condition(step));
    }
    return from.toString();
  }

  Route then(TableUse next, List<Link> links) {
    return new Route(
        Stream.concat(uses.stream(), Stream.of(next)).toList(),
        Stream.concat(hops.stream(), Stream.of(links)).toList());
  }

  private String table(int step) {
    return uses.get(step).table().name().quoted() + " " + alias(step);
  }

  private String condition(int step) {
    return hops.get(step - 1).stream()
        .map(link -> column(step - 1, link.from()) + "=" + column(step, link.to()))
        .collect(joining(" AND "));
  }

  private static String column(int step, Ref ref) {
    return alias(step) + "." + Sql.quote(ref.column().name());
  }
}
