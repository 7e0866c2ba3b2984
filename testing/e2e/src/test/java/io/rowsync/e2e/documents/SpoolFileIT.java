package io.rowsync.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.plan.Capture;
import io.rowsync.source.plan.Planners;
import io.rowsync.source.sync.Definition;
import io.rowsync.stack.Engine;
import io.rowsync.time.Time;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The file of an untraced query takes disk space for as long as it is open. */
class SpoolFileIT {
  @TempDir Path folder;

  @Test
  void isClosedWhenItsWalkIsCutOffByANewPlanOrAStop() throws Exception {
    try (ShopPlanner shop = new ShopPlanner(Engine.MARIADB, Engine.MARIADB)) {
      shop.admin.execute(
          "CREATE TABLE many (id INT PRIMARY KEY); INSERT INTO many SELECT seq FROM seq_1_to_100010");
      var settings = new HashMap<>(shop.connection());
      settings.put("documents.d.query", "SELECT id FROM many LIMIT 999999");
      settings.put("batch.max.rows", "2");
      settings.put("ledger.dir", folder.toString());
      var config = new SourceConfig(settings);
      Capture capture = Capture.open(shop.database, config, Time.SYSTEM, () -> {});

      try (var planners =
          new Planners(shop.database, config, capture, new ReadAheadIT.EvenTime())) {
        Definition.Planner planner = planners.document(config.documents().get(0)).planner();
        readTwoPages(planner.plan().builder());
        assertThat(openFiles()).isOne();

        DocumentBuilder next = planner.plan().builder();
        assertThat(openFiles()).isZero();
        readTwoPages(next);
        assertThat(openFiles()).isOne();
      }

      assertThat(openFiles()).isZero();
    }
  }

  private static void readTwoPages(DocumentBuilder builder) throws SQLException {
    builder.documentsAfter(builder.documentsAfter(null).next());
  }

  /** Linux takes the file out of its folder as soon as it is opened. */
  private long openFiles() throws IOException {
    Path real = folder.toRealPath();
    try (var descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return descriptors.filter(descriptor -> leadsInto(descriptor, real)).count();
    }
  }

  private static boolean leadsInto(Path descriptor, Path folder) {
    try {
      return Files.readSymbolicLink(descriptor).startsWith(folder);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
