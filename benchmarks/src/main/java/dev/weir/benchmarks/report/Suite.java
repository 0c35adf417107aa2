package dev.weir.benchmarks.report;

import java.util.Locale;

/** A kind of measurement. */
public enum Suite {
    STREAM("Topic to topic", "s"),
    BATCH("File to partitioned Parquet", "s"),
    STARTUP("Start-up, ten rows to Parquet", "s"),
    WORKERS("Two workers on the same cores", "s"),
    STATE("Live keys beyond `state.memory`", "s"),
    LATENCY("Input to committed output, at 10,000 records/s", "ms"),
    MICRO("One thread, for each record", "ns");

    private final String title;
    private final String unit;

    Suite(String title, String unit) {
        this.title = title;
        this.unit = unit;
    }

    String title() {
        return title;
    }

    /** A value with its unit, to about three digits. */
    String format(double value) {
        return digits(value) + " " + unit;
    }

    static String digits(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f", value);
    }

    /** Whether it sets weir against other engines. */
    boolean hasPeers() {
        return this == STREAM || this == BATCH || this == STARTUP;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
