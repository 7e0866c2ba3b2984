package io.rowsync.documents.sql;

import io.rowsync.database.Column;
import io.rowsync.database.Column.Trait;
import io.rowsync.database.SqlType;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import io.rowsync.documents.sql.TableUse.Ref;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** A query over a small shop's tables, analysed with no server. */
record Analysed(Scope scope, TableGraph graph) {
  private static final Map<String, String> COLUMNS =
      Map.of(
          "item",
          "id name brand_id parent_id stock updated_at",
          "brand",
          "id name maker_id updated_at",
          "maker",
          "id name",
          "tag",
          "id item_id name weight",
          "log",
          "item_id name",
          "place",
          "id address");

  static Analysed of(String sql) throws SQLException {
    Select parsed = SelectParser.parse(sql, Set.of(), "query");
    return of(parsed instanceof PlainSelect plain ? plain : SelectParser.wrap(parsed));
  }

  static Analysed of(PlainSelect select) throws SQLException {
    TableGraph graph = new TableGraph();
    return new Analysed(graph.add(select, Analysed::table, name -> Optional.empty()), graph);
  }

  /** Without the quotes that only clutter an example. */
  static String plain(String sql) {
    return sql.replace("`", "");
  }

  static String name(Ref ref) {
    return ref.use().table().name().name() + "." + ref.column().name();
  }

  TableUse main() {
    return scope.firstTable().orElseThrow();
  }

  static Table table(TableName name) {
    List<Column> columns =
        Stream.of(COLUMNS.get(name.name()).split(" ")).map(Analysed::column).toList();
    return new Table(
        new TableName("shop", name.name()),
        columns,
        columns.stream().filter(column -> column.isNamed("id")).toList());
  }

  private static Column column(String name) {
    return switch (name) {
      case "name" -> Column.of(name, SqlType.STRING);
      case "address" -> Column.of(name, SqlType.LABEL);
      case "updated_at" -> Column.of(name, SqlType.DATETIME).with(Trait.STAMPED_ON_UPDATE, true);
      default -> Column.of(name, SqlType.INTEGER);
    };
  }
}
