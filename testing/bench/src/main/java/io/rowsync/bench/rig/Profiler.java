package io.rowsync.bench.rig;

import static java.util.Objects.requireNonNull;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import io.rowsync.connect.ServerException;
import io.rowsync.stack.Worker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Supplier;

/** Samples the worker's CPU time with async-profiler. */
public final class Profiler {
  private final Path folder;
  private final Path library;

  public Profiler(Path folder) {
    this.folder = folder.toAbsolutePath();
    String resource = "/" + platform() + "/libasyncProfiler.so";
    try (InputStream in = requireNonNull(Profiler.class.getResourceAsStream(resource), resource)) {
      Files.createDirectories(this.folder);
      library = Files.createTempFile("async-profiler", ".so");
      library.toFile().deleteOnExit();
      Files.copy(in, library, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new ServerException("Could not prepare to profile into " + folder, e);
    }
  }

  private static String platform() {
    if (System.getProperty("os.name").startsWith("Mac")) {
      return "macos";
    }
    return System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
  }

  /** Writes the work's profile as a flame graph and as collapsed stacks. */
  <T> T during(Worker worker, String name, Supplier<T> work) {
    command(worker, "start,event=itimer,interval=5ms");
    T result = work.get();
    command(worker, "dump,file=" + folder.resolve(name + ".html"));
    command(worker, "stop,file=" + folder.resolve(name + ".collapsed"));
    return result;
  }

  private void command(Worker worker, String command) {
    try {
      VirtualMachine jvm = VirtualMachine.attach(Long.toString(worker.pid()));
      try {
        jvm.loadAgentPath(library.toString(), command);
      } finally {
        jvm.detach();
      }
    } catch (IOException
        | AttachNotSupportedException
        | AgentLoadException
        | AgentInitializationException e) {
      throw new ServerException("The profiler refused \"" + command + "\"", e);
    }
  }
}
