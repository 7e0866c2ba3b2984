package io.rowsync.cli.init;

import static java.util.stream.Collectors.joining;

import io.rowsync.database.Column;
import io.rowsync.database.ForeignKey;
import io.rowsync.database.SqlType;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what a person would call the rows of a table. */
record Labels(Relations relations, SecretColumns secrets) {
  private static final List<String> LABELS =
      List.of("display_name", "full_name", "name", "title", "label", "nickname", "username");
  private static final List<String> PERSON = List.of("first_name", "last_name");
  private static final Set<SqlType> TEXTS = Set.of(SqlType.STRING, SqlType.TEXT, SqlType.ENUM);

  /**
   * One column, or the parts of a person's name.
   *
   * @param through the link to the table, if that is another than was asked about
   */
  record Label(Table table, List<Column> columns, Optional<ForeignKey> through) {
    String sql() {
      String list =
          columns.stream().map(column -> Queries.column("t", column.name())).collect(joining(", "));
      return columns.size() == 1 ? list : "CONCAT_WS(' ', " + list + ") AS name";
    }
  }

  /** The table's own, or else that of the one table that it refers to. */
  Optional<Label> of(TableName name) throws SQLException {
    Table table = relations.table(name);
    List<Column> own = columns(table);
    if (!own.isEmpty()) {
      return Optional.of(new Label(table, own, Optional.empty()));
    }
    List<ForeignKey> keys =
        relations.from(name).stream().filter(key -> !key.parent().equals(name)).toList();
    if (keys.size() != 1) {
      return Optional.empty();
    }
    Table parent = relations.table(keys.get(0).parent());
    return Optional.of(new Label(parent, columns(parent), Optional.of(keys.get(0))))
        .filter(label -> !label.columns().isEmpty());
  }

  private List<Column> columns(Table table) throws SQLException {
    Set<String> secret = secrets.of(table).keySet();
    Map<String, Column> texts = new HashMap<>();
    table.columns().stream()
        .filter(column -> TEXTS.contains(column.type()) && !secret.contains(column.name()))
        .forEach(
            column -> texts.putIfAbsent(relations.names.own(table.name(), column.name()), column));
    if (texts.keySet().containsAll(PERSON)) {
      return PERSON.stream().map(texts::get).toList();
    }
    return Stream.concat(LABELS.stream(), Stream.of(relations.names.thing(table.name())))
        .flatMap(label -> Stream.ofNullable(texts.get(label)))
        .findFirst()
        .map(List::of)
        .orElse(
            texts.size() == 1 && relations.payload(table).size() == 1
                ? List.copyOf(texts.values())
                : List.of());
  }
}
