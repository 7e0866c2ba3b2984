package io.rowsync.cli.init;

import static java.util.stream.Collectors.joining;

import io.rowsync.database.Catalog;
import io.rowsync.database.Column;
import io.rowsync.database.Database;
import io.rowsync.database.ForeignKey;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import io.rowsync.migrate.generate.Connector;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Proposes a table's document: its row, with the rows that are one foreign key or link away. */
final class Proposer {
  /** More rows than this are the parent's history, such as a shop's orders, and not part of it. */
  private static final int MOST_CHILDREN = 100;

  private static final int SAMPLED_ROWS = 100_000;
  private static final Pattern PARAMETER = Pattern.compile("[\\p{L}\\p{N}_$]+");

  private final Database database;
  private final Catalog catalog;
  private final List<ForeignKey> keys;
  private final SecretColumns secrets;
  private final String home;

  Proposer(Database database, List<ForeignKey> keys, SecretColumns secrets) throws SQLException {
    this.database = database;
    this.catalog = new Catalog(database);
    this.keys = keys;
    this.secrets = secrets;
    this.home = catalog.defaultDatabase();
  }

  Proposal propose(Table table) throws SQLException {
    Proposal proposal = new Proposal(table.name(), new LinkedHashMap<>(), new ArrayList<>());
    proposal.keys().put("query", forServer("SELECT * FROM " + spell(table.name())));
    Map<String, String> reasons = secrets.of(table);
    for (Column column : table.columns()) {
      if (reasons.containsKey(column.name()) && !column.is(Column.Trait.INVISIBLE)) {
        proposal.keys().put("fields." + column.name(), "skip");
        proposal.notes().add("left out: " + column.name() + ", " + reasons.get(column.name()));
      }
    }
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(table.columnNames());
    for (ForeignKey key : keys) {
      if (key.child().equals(table.name()) && canBind(key.columns())) {
        String from =
            spell(key.parent()) + " t WHERE " + equal("t", key.parentColumns(), ":", key.columns());
        Table parent = catalog.table(key.parent());
        // MySQL lets a foreign key point at columns that are not unique.
        boolean single =
            key.parentColumns().containsAll(parent.key().stream().map(Column::name).toList())
                || mostRows(key.parent(), key.parentColumns()) <= 1;
        nest(proposal, names, new Nesting(role(key), single, parent, List.of(), from, ""));
      }
    }
    for (ForeignKey key : keys) {
      if (key.parent().equals(table.name()) && canBind(key.parentColumns())) {
        nestChildren(proposal, names, key);
      }
    }
    return proposal;
  }

  /**
   * A nested field.
   *
   * @param hidden columns that only repeat the parent's
   * @param from what follows FROM, with the rows as {@code t}
   */
  private record Nesting(
      String name, boolean single, Table rows, List<String> hidden, String from, String through) {}

  private void nestChildren(Proposal proposal, Set<String> names, ForeignKey key)
      throws SQLException {
    Table child = catalog.table(key.child());
    long most = mostRows(key.child(), key.columns());
    if (most > MOST_CHILDREN) {
      proposal
          .notes()
          .add(
              "left out: "
                  + child.name().name()
                  + ", with "
                  + most
                  + " rows or more for one "
                  + String.join(", ", key.columns()));
      return;
    }
    Optional<ForeignKey> far = farSide(child, key);
    if (far.isPresent()) {
      ForeignKey link = far.get();
      String from =
          spell(key.child())
              + " l JOIN "
              + spell(link.parent())
              + " t ON "
              + equal("t", link.parentColumns(), "l", link.columns())
              + " WHERE "
              + equal("l", key.columns(), ":", key.parentColumns());
      nest(
          proposal,
          names,
          new Nesting(
              role(link),
              false,
              catalog.table(link.parent()),
              List.of(),
              from,
              ", through " + child.name().name()));
      return;
    }
    boolean ambiguous =
        keys.stream()
            .anyMatch(
                other ->
                    !other.equals(key)
                        && other.child().equals(key.child())
                        && other.parent().equals(key.parent()));
    String name =
        child.name().name()
            + (ambiguous || key.child().equals(key.parent()) ? "_by_" + role(key) : "");
    boolean single =
        !child.key().isEmpty()
            && key.columns().containsAll(child.key().stream().map(Column::name).toList());
    nest(
        proposal,
        names,
        new Nesting(
            name,
            single,
            child,
            key.columns(),
            spell(key.child()) + " t WHERE " + equal("t", key.columns(), ":", key.parentColumns()),
            ""));
  }

  /** What the parent is to the child: {@code author} for {@code author_id}. */
  private static String role(ForeignKey key) {
    String column = key.columns().get(0);
    String role = column.replaceFirst("(?<=.)(_[iI][dD]|I[dD])$", "");
    return key.columns().size() == 1 && !role.equals(column) ? role : key.parent().name();
  }

  /** The other key of a link table: one with two keys, and beyond them only an id and times. */
  private Optional<ForeignKey> farSide(Table link, ForeignKey near) {
    List<ForeignKey> others =
        keys.stream().filter(key -> key.child().equals(link.name()) && !key.equals(near)).toList();
    if (others.size() != 1 || keys.stream().anyMatch(key -> key.parent().equals(link.name()))) {
      return Optional.empty();
    }
    ForeignKey far = others.get(0);
    return Optional.of(far)
        .filter(
            key ->
                link.columns().stream()
                    .allMatch(
                        column ->
                            near.columns().contains(column.name())
                                || far.columns().contains(column.name())
                                || column.is(Column.Trait.AUTO_INCREMENT)
                                || column.type().isClock()));
  }

  private void nest(Proposal proposal, Set<String> names, Nesting nesting) throws SQLException {
    Table table = nesting.rows;
    Map<String, String> reasons = secrets.of(table);
    List<Column> shown =
        table.columns().stream()
            .filter(
                column ->
                    !nesting.hidden.contains(column.name()) && !column.is(Column.Trait.INVISIBLE))
            .toList();
    List<Column> unfit =
        shown.stream()
            .filter(
                column ->
                    reasons.containsKey(column.name())
                        || (column.type() == SqlType.BINARY && !table.key().contains(column)))
            .toList();
    String columns =
        shown.stream()
            .filter(column -> !unfit.contains(column))
            .map(column -> column("t", column.name()))
            .collect(joining(", "));
    if (columns.isEmpty()) {
      proposal.notes().add("left out: " + table.name().name() + ", which has no column to show");
      return;
    }
    String wanted = nesting.name.replaceAll("[.,\\s]", "_");
    String name =
        Connector.claim(
            names.contains(wanted) ? wanted + (nesting.single ? "_row" : "_rows") : wanted, names);
    proposal.keys().merge("nested", name, (others, next) -> others + "," + next);
    proposal
        .keys()
        .put("nested." + name + ".query", forServer("SELECT " + columns + " FROM " + nesting.from));
    if (nesting.single) {
      proposal.keys().put("nested." + name + ".single", "true");
    }
    proposal
        .notes()
        .add(
            name
                + ": "
                + (nesting.single ? "one row of " : "rows of ")
                + table.name().name()
                + nesting.through
                + (unfit.isEmpty()
                    ? ""
                    : unfit.stream().map(Column::name).collect(joining(", ", ", without ", ""))));
  }

  /** The most rows that share values of the columns, among the table's first. */
  private long mostRows(TableName table, List<String> columns) throws SQLException {
    String list = columns.stream().map(Sql::quote).collect(joining(", "));
    String known =
        columns.stream().map(name -> Sql.quote(name) + " IS NOT NULL").collect(joining(" AND "));
    String sample =
        "SELECT " + list + " FROM " + table.quoted() + " WHERE " + known + " LIMIT " + SAMPLED_ROWS;
    return Long.parseLong(
        database
            .rows(
                Sql.of(
                    "SELECT COALESCE(MAX(n), 0) FROM (SELECT COUNT(*) AS n FROM ("
                        + sample
                        + ") s GROUP BY "
                        + list
                        + ") g"))
            .get(0)
            .text(0));
  }

  private static boolean canBind(List<String> columns) {
    return columns.stream().allMatch(PARAMETER.asMatchPredicate());
  }

  /** The other side is an alias, or a colon for the parent row. */
  private static String equal(
      String alias, List<String> columns, String other, List<String> otherColumns) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                column(alias, columns.get(i))
                    + " = "
                    + (other.equals(":")
                        ? other + otherColumns.get(i)
                        : column(other, otherColumns.get(i))))
        .collect(joining(" AND "));
  }

  /** Any name may be a keyword. */
  private static String column(String alias, String name) {
    return alias + "." + Sql.quote(name);
  }

  private String forServer(String sql) {
    return database.syntax().spell(sql);
  }

  private String spell(TableName table) {
    return table.database().equals(home) ? Sql.quote(table.name()) : table.quoted();
  }
}
