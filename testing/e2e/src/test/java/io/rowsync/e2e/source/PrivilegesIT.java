package io.rowsync.e2e.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.OnPostgres;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The manual's grants, given to an account that has no others. */
class PrivilegesIT {
  private static final String TABLE =
      "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)";

  @InEachMode(postgres = false)
  void theManualsGrantsSuffice(Pipeline pipeline) throws IOException {
    boolean binlog = pipeline.source().config().get("capture").equals("binlog");
    List<String> grants = statements(pipeline, "operations.md", "GRANT .*;");
    pipeline.sql().execute(TABLE);
    pipeline.sql().execute("CREATE USER " + user(pipeline) + " IDENTIFIED BY 'secret'");
    (binlog ? grants : grants.subList(0, 1)).forEach(pipeline.sql()::execute);

    // Without a sweep, only the binlog can bring the delete.
    syncs(pipeline, binlog ? source(pipeline).with("sweep.time.percent", "0") : source(pipeline));
  }

  @OnPostgres
  void theManualsGrantsSufficeUnderRowLevelSecurity(Pipeline pipeline) throws IOException {
    pipeline.sql().execute(TABLE);
    pipeline
        .sql()
        .execute(
            """
            CREATE USER %1$s PASSWORD 'secret';
            REVOKE ALL ON SCHEMA public FROM PUBLIC;
            GRANT USAGE ON SCHEMA public TO %1$s;
            GRANT SELECT ON t TO %1$s;
            ALTER TABLE t ENABLE ROW LEVEL SECURITY"""
                .formatted(user(pipeline)));
    assertThat(pipeline.connect().validate(source(pipeline))).isNotEmpty();

    statements(pipeline, "databases.md", "ALTER ROLE \\w+ BYPASSRLS")
        .forEach(pipeline.sql()::execute);

    syncs(pipeline, source(pipeline));
  }

  private static void syncs(Pipeline pipeline, ConnectorConfig source) {
    pipeline.start(source, pipeline.sink());
    pipeline.awaitCount("t", 2);
    pipeline.sql().execute("DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (3)");
    pipeline.awaitDocuments("t", "{\"2\": {\"id\": 2}, \"3\": {\"id\": 3}}");
  }

  private static List<String> statements(Pipeline pipeline, String page, String pattern)
      throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(Project.HOME.resolve("docs").resolve(page)))
        .results()
        .map(MatchResult::group)
        .map(sql -> sql.replace("rowsync", user(pipeline)).replace("shop.", pipeline.name() + "."))
        .toList();
  }

  private static ConnectorConfig source(Pipeline pipeline) {
    return pipeline
        .source()
        .with("connection.user", user(pipeline))
        .with("connection.password", "secret");
  }

  private static String user(Pipeline pipeline) {
    return pipeline.name().substring(0, pipeline.name().indexOf('_'));
  }
}
