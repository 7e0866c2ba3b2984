package io.rowsync.cli.init;

import io.rowsync.cli.generate.OutputOptions;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.database.Catalog;
import io.rowsync.database.Column;
import io.rowsync.database.ConnectionSettings;
import io.rowsync.database.Database;
import io.rowsync.database.ForeignKey;
import io.rowsync.database.SetupException;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import io.rowsync.migrate.generate.Connector;
import io.rowsync.migrate.generate.Login;
import io.rowsync.migrate.generate.Passwords;
import io.rowsync.source.inspect.Tables;
import java.io.Console;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Does the work of {@link InitCommand}. */
record Init(InitCommand options) {
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  void run() {
    Login elasticsearch;
    Login given;
    try {
      String reference =
          options.elasticsearchUser.isEmpty() ? "" : "${env:" + Passwords.ELASTICSEARCH + "}";
      elasticsearch =
          Login.ofNodes(options.elasticsearch, "http", options.elasticsearchUser, reference);
      given =
          Login.of(
              options.url.strip().replaceFirst("^(?!(?i:jdbc):)(?=\\w+://)", "jdbc:"),
              options.user,
              "");
    } catch (IllegalArgumentException e) {
      throw Failure.badInput(String.valueOf(e.getMessage()));
    }
    Login login = new Login(given.url(), given.user(), password(given));
    try (Database database =
        new Database(
            new ConnectionSettings(
                login.url(),
                login.user().isEmpty() ? null : login.user(),
                login.password(),
                TIMEOUT))) {
      write(login, elasticsearch, propose(database));
    } catch (SetupException e) {
      throw Failure.badInput(String.valueOf(e.getMessage()));
    } catch (SQLException e) {
      if (SqlErrors.isTransient(e)) {
        throw Failure.of("Cannot reach " + login + ": " + SqlErrors.describe(e));
      }
      throw Failure.badInput(
          SqlErrors.describe(e)
              + (SqlErrors.isLoginRefused(e)
                  ? ". Check --user and " + Passwords.DATABASE + "."
                  : ". Check the database's name, and that the user may SELECT from it."));
    }
  }

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no other way to ask for a terminal.
  private static String password(Login given) {
    String set = given.password().isEmpty() ? System.getenv(Passwords.DATABASE) : given.password();
    Console terminal = System.console();
    char[] typed =
        set == null && terminal != null ? terminal.readPassword("Database password: ") : null;
    return typed != null ? new String(typed) : Objects.toString(set, "");
  }

  /** Constraints that differ only in their names or rules are one link. */
  private static List<ForeignKey> linksAmong(List<TableName> tables, Catalog catalog)
      throws SQLException {
    Set<TableName> visible = Set.copyOf(tables);
    Set<List<Object>> seen = new HashSet<>();
    return catalog.foreignKeys(tables).stream()
        .filter(key -> visible.contains(key.parent()))
        .filter(
            key -> seen.add(List.of(key.child(), key.columns(), key.parent(), key.parentColumns())))
        .toList();
  }

  private List<Proposal> propose(Database database) throws SQLException {
    if (!database.syntax().takesQueries()) {
      throw Failure.badInput("Documents can be proposed for MySQL, MariaDB and PostgreSQL only.");
    }
    Catalog catalog = new Catalog(database);
    String home = catalog.defaultDatabase();
    if (home.isEmpty()
        && (options.tables.isEmpty()
            || options.tables.stream().anyMatch(name -> !name.contains(".")))) {
      throw Failure.badInput("The URL names no database. End it with /DATABASE.");
    }
    List<TableName> all = catalog.tables();
    List<TableName> chosen =
        options.tables.isEmpty()
            ? all.stream().filter(table -> table.database().equals(home)).toList()
            : Tables.named(options.tables, all, home);
    for (String name : options.tables) {
      if (Tables.isPattern(name)) {
        throw Failure.badInput("'" + name + "' is not a table's name. For all tables, name none.");
      }
    }
    List<ForeignKey> keys = linksAmong(all, catalog);
    SecretColumns secrets = new SecretColumns(database, keys);
    Proposer proposer = new Proposer(database, options.flat ? List.of() : keys, secrets);
    List<Proposal> proposals = new ArrayList<>();
    for (TableName name : chosen) {
      Table table = Tables.describe(catalog, name);
      Optional<String> problem = keyProblem(table, secrets).map(reason -> name + " " + reason);
      if (problem.isEmpty()) {
        proposals.add(proposer.propose(table));
      } else if (options.tables.isEmpty()) {
        System.out.println("Left out: " + problem.get() + ".");
      } else {
        throw Failure.badInput(
            problem.get()
                + ". Give it another key, or define a document with an id in a source file.");
      }
    }
    if (proposals.isEmpty()) {
      throw Failure.badInput("This user sees no table with a key in " + home + ".");
    }
    return proposals;
  }

  private static Optional<String> keyProblem(Table table, SecretColumns secrets)
      throws SQLException {
    if (table.keyProblem().isPresent()) {
      return table.keyProblem();
    }
    Map<String, String> reasons = secrets.of(table);
    return table.key().stream()
        .map(Column::name)
        .filter(reasons::containsKey)
        .map(name -> "would make its ids of " + name + ", " + reasons.get(name))
        .findFirst();
  }

  private void write(Login database, Login elasticsearch, List<Proposal> proposals) {
    String inUrl = database.address().replaceFirst(".*/", "");
    String name =
        Connector.plainName(
            inUrl.isEmpty() || inUrl.contains(":") ? proposals.get(0).table().database() : inUrl);
    Passwords passwords = new Passwords();
    Connector source =
        Connector.source(name, options.output.kafka())
            .setAll("", database.sourceKeys(passwords, "of the database"))
            .set("capture", options.output.capture().orElse("poll"))
            .set("topic.prefix", name + ".");
    Set<String> documents = new LinkedHashSet<>();
    List<String> summary = new ArrayList<>();
    for (Proposal proposal : proposals) {
      String document = Connector.claim(Connector.plainName(proposal.table().name()), documents);
      source.append("documents", document).setAll("documents." + document + ".", proposal.keys());
      summary.add("Index " + name + "." + document + ", from the table " + proposal.table().name());
      proposal.notes().forEach(note -> summary.add("  " + note));
    }
    Connector sink =
        Connector.sink(name, name + "\\..*")
            .setAll("", elasticsearch.elasticsearchKeys(passwords, "of Elasticsearch"));
    options.output.write(List.of(source, sink));
    System.out.println();
    summary.forEach(System.out::println);
    OutputOptions.printVariables(passwords);
    System.out.printf(
        "%nNext: rowsync preview %1$s, then rowsync run %1$s%n", options.output.folder());
  }
}
