package io.rowsync.bench.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.bench.chaos.Differences.Indexed;
import io.rowsync.connect.Json;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChaosTest {
  @Test
  void theSeedDecidesTheFaultsAndTheWrites() {
    assertThat(Schedule.random(100, 1))
        .isEqualTo(Schedule.random(100, 1))
        .isNotEqualTo(Schedule.random(100, 2));
    assertThat(writes(1)).isEqualTo(writes(1)).isNotEqualTo(writes(2));
  }

  @Test
  void aRoundHitsEachServerAtMostOnce() {
    Schedule schedule = Schedule.random(1000, 1);

    assertThat(schedule.faults().size() + schedule.dataFaults().size()).isEqualTo(1000);
    assertThat(schedule.faults()).map(Fault::kind).contains(Fault.Kind.values());
    assertThat(schedule.rounds())
        .allSatisfy(round -> assertThat(round.faults()).map(Fault::target).doesNotHaveDuplicates());
  }

  @Test
  void aHundredFaultsHaveEveryKindOfDataFaultAndNeverWipeTheCatalog() {
    for (long seed = 1; seed <= 20; seed++) {
      List<DataFault> faults = Schedule.random(100, seed).dataFaults();

      assertThat(faults).map(DataFault::kind).contains(DataFault.Kind.values());
      assertThat(faults)
          .filteredOn(fault -> fault.kind().hitsAnIndex())
          .flatMap(DataFault::indices)
          .containsOnly("listing", "branch", "reviewed", "parcel", "label", "shelf");
    }
  }

  @Test
  void anAuditWaitsForEachDocumentToBeRightOnce() {
    Iterator<Differences> looks =
        Stream.of(
                List.of("label/late", "label/lost", "label/refused"),
                List.of("label/lost", "label/new", "label/refused"),
                List.of("label/late", "label/new", "label/refused"))
            .map(missing -> new Differences(4, missing, List.of(), List.of()))
            .iterator();
    var audit = new Audit(looks::next, "label/refused"::equals);

    assertThat(audit.passes()).isFalse();
    assertThat(audit.suspects()).containsExactly("label/lost is missing");
    assertThat(audit.passes()).isTrue();
  }

  @Test
  void laterWritesLeaveEarlierRowsAlone() {
    List<String> writes = writes(1);
    Pattern product = Pattern.compile("product SET .*WHERE id = (\\d+)");

    assertThat(matches(product, writes.subList(0, 1000)))
        .isNotEmpty()
        .doesNotContainAnyElementsOf(matches(product, writes.subList(2010, writes.size())));
  }

  @Test
  void aSecondCopyOfADocumentIsExtra() {
    var document = new Indexed("reviewed/1", Json.parse("{\"a\": 1}"));

    Differences differences =
        Differences.between(
            Map.of(document.address(), document.source()), List.of(document, document));

    assertThat(differences.extra()).containsExactly("reviewed/1 is {\"a\":1}");
    assertThat(differences.isEmpty()).isFalse();
  }

  private static List<String> writes(long seed) {
    return Stream.generate(new Writes(new Random(seed))::next).limit(4000).toList();
  }

  private static List<String> matches(Pattern pattern, List<String> writes) {
    return writes.stream()
        .flatMap(write -> pattern.matcher(write).results())
        .map(match -> match.group(1))
        .toList();
  }
}
