package io.rowsync.stack;

import io.rowsync.connect.Json;
import io.rowsync.connect.ServerException;
import java.nio.file.Path;
import java.util.List;

/** Unpacks conda-forge's packages through the user's own micromamba, so that its mirrors apply. */
public final class Conda {
  public static final String MISSING = "OpenSearch comes from conda-forge: put micromamba on PATH.";

  private static final String PROGRAM = "micromamba";

  private Conda() {}

  public static boolean isAvailable() {
    return Host.find(PROGRAM).isPresent();
  }

  /** Unpacks one package without its dependencies, which naming it by its address leaves out. */
  static void unpack(String name, String version, Path target) {
    Path state = target.resolveSibling("micromamba");
    String wanted = name + "==" + version;
    String address =
        Json.parse(run(state, "search", "--json", "--channel=conda-forge", wanted))
            .at("/result/pkgs/0/url")
            .asText();
    if (address.isEmpty()) {
      throw new ServerException("conda-forge has no " + wanted + ".");
    }
    run(state, "create", "--yes", "--always-copy", "--prefix=" + target, address);
    Host.delete(state);
  }

  private static String run(Path state, String... arguments) {
    Path micromamba = Host.find(PROGRAM).orElseThrow(() -> new ServerException(MISSING));
    return Host.run(
        Host.concat(
            List.of(micromamba.toString(), "--quiet", "--root-prefix=" + state),
            List.of(arguments)));
  }
}
