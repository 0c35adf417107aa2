package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.demo.Demo;
import dev.weir.state.Folders;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the common commands on a few records. The build notes which classes that loads, and the launcher has the JVM
 * archive them, so that later runs needn't read, parse and verify them.
 */
public final class Rehearsal {
    private Rehearsal() {}

    /** The argument is {@code files}, or {@code kafka} to run a stream as well. */
    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("weir-rehearsal");
        int status;
        try {
            status = rehearse(folder, args[0].equals("kafka"));
        } finally {
            Folders.delete(folder);
        }
        System.exit(status);
    }

    private static int rehearse(Path folder, boolean withKafka) throws IOException {
        String job = Demo.writeJob(folder).toString();
        String csv = Files.writeString(folder.resolve("in.csv"), """
                order_id,ts,country,amount,status
                "a",2024-03-01 10:00:00,NL,1.50,paid
                b,2024-03-01 10:00:01,NL,2.50,paid
                """).toString();
        String json = Files.writeString(folder.resolve("in.json"), """
                {"order_id":"a","ts":"2024-03-01T10:00:00Z","amount":1.50}
                {"order_id":"a","ts":"2024-03-01T10:00:00Z","amount":1.50}
                {"order_id":"b","ts":"2024-03-01T10:00:01Z","country":"NL","amount":2.50}
                """).toString();
        String table = folder.resolve("table").toString();
        List<List<String>> commands = new ArrayList<>(List.of(
                List.of("--version"),
                List.of("run", "--help"),
                List.of("validate", job),
                List.of("batch", job, "--input", json, "--output", "-"),
                List.of("batch", job, "--input", csv, "--set", "input.format=csv", "--output", table),
                List.of("batch", job, "--input", json, "--set", "output.partitionBy=country", "--output", table + "-2"),
                List.of("show", table)));
        if (withKafka) {
            // A stream lands its rows with the classes that a batch writes them with.
            for (String format : List.of("delta", "iceberg")) {
                commands.add(List.of(
                        "batch",
                        job,
                        "--input",
                        json,
                        "--set",
                        "output.format=" + format,
                        "--output",
                        table + "-" + format));
            }
            commands.add(List.of("demo", "--records", "500", "--log-level", "off"));
        }
        int status = 0;
        for (List<String> command : commands) {
            ByteArrayOutputStream err = new ByteArrayOutputStream();
            if (Weir.execute(OutputStream.nullOutputStream(), err, command.toArray(String[]::new)) != 0) {
                System.err.println("The rehearsal of " + command.get(0) + " failed, so it will start more slowly: "
                        + err.toString(UTF_8));
                status = Weir.FAILED;
            }
        }
        return status;
    }
}
