package dev.weir.peers;

import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;

/** The orders job in Flink SQL, exactly once, on RocksDB. Arguments: servers, input, output. */
public final class FlinkPeer {
    private static final String TABLE = """
            CREATE TABLE %s (
              event_id STRING, ts TIMESTAMP_LTZ(3), user_id BIGINT, country STRING, amount DECIMAL(10,2), qty INT,
              status STRING, note STRING, %s
            ) WITH (
              'connector' = 'kafka', 'properties.bootstrap.servers' = '%s', 'topic' = '%s',
              'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601', %s
            )""";
    private static final String SOURCE_OPTIONS = """
            'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset',
            'properties.max.poll.records' = '20000', 'properties.fetch.max.wait.ms' = '50',
            'properties.receive.buffer.bytes' = '-1'""";
    private static final String SINK_OPTIONS = """
            'sink.delivery-guarantee' = 'exactly-once', 'sink.partitioner' = 'fixed',
            'properties.transaction.timeout.ms' = '120000', 'properties.compression.type' = 'lz4',
            'properties.batch.size' = '524288', 'properties.linger.ms' = '50',
            'properties.buffer.memory' = '67108864', 'properties.send.buffer.bytes' = '-1',
            'sink.transactional-id-prefix' = '%s'""";

    // Keeping the first row by processing time stores one flag for each key, and needs no timers.
    private static final String JOB = """
            INSERT INTO clean
            SELECT event_id, ts, user_id, country, amount, qty, status, note,
              CASE WHEN status = 'refunded' THEN CAST('refund' AS STRING) WHEN amount >= 1000 THEN 'large'
                WHEN amount >= 100 THEN 'medium' ELSE 'small' END
            FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY event_id, ts ORDER BY arrival) AS place FROM orders)
            WHERE place = 1""";

    private FlinkPeer() {}

    public static void main(String[] args) throws ExecutionException, InterruptedException {
        TableEnvironment tables = TableEnvironment.create(settings());
        tables.executeSql(TABLE.formatted("orders", "arrival AS PROCTIME()", args[0], args[1], SOURCE_OPTIONS));
        tables.executeSql(TABLE.formatted("clean", "tier STRING", args[0], args[2], SINK_OPTIONS.formatted(args[2])));
        tables.executeSql(JOB).await();
        // The local cluster's threads would keep the process, and so the clock, running.
        System.exit(0);
    }

    private static Configuration settings() {
        Configuration settings = new Configuration();
        settings.setString(
                "parallelism.default", String.valueOf(Runtime.getRuntime().availableProcessors()));
        settings.setString("pipeline.object-reuse", "true");
        settings.setString("table.exec.state.ttl", "10 min");
        settings.setString("state.backend.type", "rocksdb");
        settings.setString("state.backend.rocksdb.use-bloom-filter", "true");
        settings.setString("taskmanager.memory.managed.size", "1g");
        settings.setString("execution.checkpointing.interval", "1 s");
        settings.setString("execution.checkpointing.incremental", "true");
        settings.setString(
                "execution.checkpointing.dir", Path.of("checkpoints").toUri().toString());
        settings.setString("jobmanager.bind-host", "127.0.0.1");
        settings.setString("taskmanager.bind-host", "127.0.0.1");
        settings.setString("rest.bind-address", "127.0.0.1");
        return settings;
    }
}
