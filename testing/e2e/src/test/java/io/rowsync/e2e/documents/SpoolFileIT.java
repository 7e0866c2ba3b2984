package io.rowsync.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.plan.Planner;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.stack.Engine;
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
  void isClosedWhenItsWalkIsCutOff() throws Exception {
    try (ShopPlanner shop = new ShopPlanner(Engine.MARIADB, Engine.MARIADB)) {
      shop.admin.execute(
          "CREATE TABLE many (id INT PRIMARY KEY); INSERT INTO many SELECT seq FROM seq_1_to_100010");
      var settings = new HashMap<>(shop.connection());
      settings.put("documents.d.query", "SELECT id FROM many LIMIT 999999");
      var config = new SourceConfig(settings);
      DocumentBuilder builder =
          new Planner(shop.database, null, 2, folder, new ReadAheadIT.EvenTime())
              .query(config.documents().get(0))
              .builder();

      readTwoPages(builder);
      assertThat(openFiles()).isOne();
      builder.release();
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
