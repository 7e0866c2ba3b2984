package io.rowsync.bench.data;

import io.rowsync.bench.data.RowGenerator.Column;
import java.util.List;
import java.util.Map;

/** Datasets over three tables: users, each with one of 100 roles and with 5 labels. */
public final class Users {
  public static final int ROLES = 100;

  public static final int LABELS_EACH = 5;
  private static final String ROLE_JOIN = " LEFT JOIN role r ON r.id = u.role_id";
  private static final String LABEL_JOIN =
      " LEFT JOIN (SELECT user_id, GROUP_CONCAT(label ORDER BY id DESC SEPARATOR ';') AS labels"
          + " FROM label GROUP BY user_id) l ON l.user_id = u.id";

  private final long users;

  public Users(long users) {
    this.users = users;
  }

  /** One SELECT that joins the role and a grouped subquery of the labels. */
  public Dataset joined() {
    String query =
        "SELECT u.id AS _id, u.name, u.role_id, r.role_name, u.created_at, l.labels FROM user u"
            + ROLE_JOIN
            + LABEL_JOIN;
    return dataset(
        query,
        Map.of(
            "documents", "user",
            "documents.user.query", query,
            "documents.user.fields.labels", "array:;"));
  }

  /** The user table alone. */
  public Dataset plain() {
    return dataset("SELECT * FROM user", Map.of("table.include.list", "user"));
  }

  /** The user table, with the role looked up by the Enrich transform. */
  public Dataset enrichedWithRole() {
    return enriched(
        "SELECT role_name FROM role WHERE id = :role_id",
        "SELECT u.*, r.role_name AS `found.role_name` FROM user u" + ROLE_JOIN);
  }

  /** The user table, with the labels looked up by the Enrich transform. */
  public Dataset enrichedWithLabels() {
    return enriched(
        "SELECT label FROM label WHERE user_id = :id ORDER BY id DESC",
        "SELECT u.*, l.labels AS `found.label` FROM user u" + LABEL_JOIN);
  }

  private Dataset enriched(String lookup, String expected) {
    return dataset(
        expected,
        Map.of(
            "table.include.list", "user",
            "transforms", "enrich",
            "transforms.enrich.type", "io.rowsync.transforms.Enrich",
            "transforms.enrich.query", lookup,
            "transforms.enrich.target", "found"));
  }

  private Dataset dataset(String expected, Map<String, String> sourceSettings) {
    return new Dataset(
        "users_" + users,
        this::generate,
        List.of(new Document("user", "user", expected)),
        sourceSettings);
  }

  private void generate(RowGenerator generator) {
    Column tracking = Column.tracking("TIMESTAMP", 6);
    generator.table(
        "role",
        ROLES,
        List.of(
            new Column("id", "INT PRIMARY KEY", "n"),
            new Column("role_name", "VARCHAR(64)", "CONCAT('role ', n)"),
            tracking));
    generator.table(
        "user",
        users,
        List.of(
            Column.id(),
            new Column("name", "VARCHAR(64)", "CONCAT('user ', n)"),
            new Column("role_id", "INT", "1 + n % " + ROLES),
            new Column("logins", "INT NOT NULL DEFAULT 0", "0"),
            Column.dateTime("created_at", "n"),
            tracking),
        "role_id");
    generator.table(
        "label",
        users * LABELS_EACH,
        List.of(
            new Column("id", "BIGINT AUTO_INCREMENT PRIMARY KEY", "n"),
            new Column("user_id", "BIGINT", "1 + (n - 1) DIV " + LABELS_EACH),
            new Column("label", "VARCHAR(64)", "CONCAT('l', n % " + LABELS_EACH + ")"),
            tracking),
        "user_id");
  }
}
