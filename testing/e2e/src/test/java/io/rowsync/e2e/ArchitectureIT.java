package io.rowsync.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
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
