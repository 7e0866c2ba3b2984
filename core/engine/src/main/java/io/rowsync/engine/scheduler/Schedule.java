package io.rowsync.engine.scheduler;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;

/** A cron expression: five fields, or six with seconds first, and optionally a time zone last. */
public final class Schedule {
  private static final int UNIX_FIELDS = 5;

  private final ExecutionTime times;
  private final ZoneId zone;

  private Schedule(ExecutionTime times, ZoneId zone) {
    this.times = times;
    this.zone = zone;
  }

  /** Throws IllegalArgumentException, with the reason, if the expression is malformed. */
  public static Schedule parse(String expression, ZoneId defaultZone) {
    List<String> fields = new ArrayList<>(List.of(expression.strip().split("\\s+", -1)));
    ZoneId zone = defaultZone;
    if (fields.size() > UNIX_FIELDS
        && ZoneId.getAvailableZoneIds().contains(fields.get(fields.size() - 1))) {
      zone = ZoneId.of(fields.remove(fields.size() - 1));
    }
    CronType type = fields.size() > UNIX_FIELDS ? CronType.SPRING53 : CronType.UNIX;
    CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(type));
    ExecutionTime times = ExecutionTime.forCron(parser.parse(String.join(" ", fields)).validate());
    if (times.nextExecution(ZonedDateTime.now(zone)).isEmpty()) {
      throw new IllegalArgumentException("That time never comes");
    }
    return new Schedule(times, zone);
  }

  public long millisUntilNext(Instant now) {
    // Rounded up, so that the wait never ends just before the time and fires twice.
    return times.timeToNextExecution(now.atZone(zone)).orElseThrow().toMillis() + 1;
  }
}
