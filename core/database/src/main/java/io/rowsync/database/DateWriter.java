package io.rowsync.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Rewrites the server's {@code 2022-08-12 14:42:17.5} as ISO 8601, or as null if it is no date. */
final class DateWriter {
  private static final int DATE_LENGTH = 10;
  private static final int LONGEST = "2022-08-12T14:42:17.123456789+05:45:30".length();

  private final @Nullable ZoneId dateTimeZone;
  private final byte[] text = new byte[LONGEST];

  DateWriter(@Nullable ZoneId dateTimeZone) {
    this.dateTimeZone = dateTimeZone;
  }

  void write(SqlType type, byte[] value, JsonGenerator json) throws IOException {
    if (!isRealDate(value)) {
      json.writeNull();
      return;
    }
    int length = value.length;
    System.arraycopy(value, 0, text, 0, length);
    if (length > DATE_LENGTH) {
      text[DATE_LENGTH] = 'T';
      String suffix = type == SqlType.TIMESTAMP ? "Z" : offset(value);
      for (int i = 0; i < suffix.length(); i++) {
        text[length++] = (byte) suffix.charAt(i);
      }
    }
    json.writeRawUTF8String(text, 0, length);
  }

  /** Writes what {@link #write} would for the same TIMESTAMP read in UTC. */
  void writeEpoch(byte[] value, JsonGenerator json) throws IOException {
    String seconds = new String(value, ISO_8859_1);
    int point = seconds.indexOf('.') < 0 ? seconds.length() : seconds.indexOf('.');
    if (new BigDecimal(seconds).signum() == 0) {
      json.writeNull();
    } else {
      String instant = Instant.ofEpochSecond(Long.parseLong(seconds, 0, point, 10)).toString();
      json.writeString(instant.substring(0, instant.length() - 1) + seconds.substring(point) + "Z");
    }
  }

  private String offset(byte[] value) {
    if (dateTimeZone == null) {
      return "";
    }
    LocalDateTime local =
        LocalDateTime.of(
            year(value),
            pair(value, 5),
            pair(value, 8),
            pair(value, 11),
            pair(value, 14),
            pair(value, 17));
    // Zones had offsets with seconds before 1972, and Elasticsearch reads whole minutes.
    int minutes = dateTimeZone.getRules().getOffset(local).getTotalSeconds() / 60;
    return ZoneOffset.ofTotalSeconds(minutes * 60).getId();
  }

  /** Elasticsearch has no infinity, no year above 9999 and none BC. */
  private static boolean isRealDate(byte[] value) {
    if (value.length < DATE_LENGTH || value[4] != '-' || value[value.length - 1] == 'C') {
      return false;
    }
    int month = pair(value, 5);
    int day = pair(value, 8);
    return month >= 1 && day >= 1 && day <= Month.of(month).length(Year.isLeap(year(value)));
  }

  private static int year(byte[] value) {
    return pair(value, 0) * 100 + pair(value, 2);
  }

  private static int pair(byte[] digits, int at) {
    return (digits[at] - '0') * 10 + digits[at + 1] - '0';
  }
}
