package io.rowsync.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import io.rowsync.e2e.fixture.Project;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Imports point one way, along the picture in docs/design.md. */
class ArchitectureIT {
  private static final List<Path> BUILT =
      List.of(Project.PLUGIN_JAR, Project.HOME.resolve("cli/target/classes"));
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(
              location -> location.contains("io/rowsync/") && !location.contains("/shaded/"))
          .importLocations(BUILT.stream().map(ArchitectureIT::location).toList());

  @Test
  void noPackagesImportEachOther() {
    slices().matching("io.rowsync.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theSourceFollowsItsPicture() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("db")
        .definedBy("io.rowsync.source.db..")
        .layer("build")
        .definedBy("io.rowsync.source.build..")
        .layer("feed")
        .definedBy("io.rowsync.source.feed..")
        .layer("ledger")
        .definedBy("io.rowsync.source.ledger..")
        .layer("sweep")
        .definedBy("io.rowsync.source.sweep..")
        .layer("sync")
        .definedBy("io.rowsync.source.sync..")
        .layer("plan")
        .definedBy("io.rowsync.source.plan..", "io.rowsync.source.sql..")
        .whereLayer("db")
        .mayNotAccessAnyLayer()
        .whereLayer("build")
        .mayOnlyAccessLayers("db")
        .whereLayer("feed")
        .mayOnlyAccessLayers("build", "db")
        .whereLayer("ledger")
        .mayOnlyAccessLayers("build")
        .whereLayer("sweep")
        .mayOnlyAccessLayers("build", "ledger")
        .whereLayer("sync")
        .mayOnlyAccessLayers("feed", "build", "ledger", "sweep", "db")
        .check(CLASSES);
  }

  @Test
  void onlyTheBinlogsReaderKnowsDebezium() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.rowsync.binlog.debezium..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.debezium..")
        .check(CLASSES);
  }

  private static Location location(Path path) {
    return path.toString().endsWith(".jar")
        ? Location.of(URI.create("jar:" + path.toUri() + "!/"))
        : Location.of(path);
  }
}
