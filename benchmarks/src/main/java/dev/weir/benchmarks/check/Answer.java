package dev.weir.benchmarks.check;

import static dev.weir.benchmarks.check.DuckDb.query;

import dev.weir.benchmarks.workload.Input;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an output must hold, in any order, as DuckDB works them out from the input. A check is one pass that
 * counts the rows and sums a 64-bit hash of each. Only if those differ are the rows compared, to say what is wrong.
 */
public final class Answer {
    private record Column(String name, String type) {
        /** A type that keeps what reading into the column's own would drop: an offset, or further decimal places. */
        String wideType() {
            return type.replaceAll("\\bTIMESTAMP\\b", "TIMESTAMPTZ")
                    .replaceAll("\\b(INTEGER|BIGINT|DECIMAL\\(\\d+,\\d+\\))", "DECIMAL(18,6)");
        }
    }

    private final String expected;
    private final List<Column> columns;
    private final List<List<String>> fingerprint;
    private @Nullable Set<List<String>> jsonFields;

    private Answer(String expected) {
        this.expected = expected;
        this.columns = columnsOf(expected);
        this.fingerprint = fingerprint(widened(expected));
    }

    /** What the workload's job gives. */
    public static Answer ofJob(Input input) {
        return new Answer(Queries.answer(input));
    }

    /** The input's own lines. */
    public static Answer ofCopy(Input input) {
        return new Answer(Queries.lines(input.file(), input.hasHeader()));
    }

    public void checkLines(Path file) {
        check(Queries.lines(file, false));
    }

    public void checkJson(Path file) {
        check("FROM read_json(%s, format = 'newline_delimited', columns = {%s})"
                .formatted(Queries.literal(file), each(column -> column.name() + ": '" + column.wideType() + "'")));
        if (jsonFields == null) {
            jsonFields = fieldsOf("SELECT to_json(e) AS json FROM (" + expected + ") e");
        }
        Set<List<String>> surplus = fieldsOf("FROM read_ndjson_objects(" + Queries.literal(file) + ")");
        surplus.removeAll(jsonFields);
        if (!surplus.isEmpty()) {
            throw new WrongOutputException("The output has fields that the answer lacks: " + surplus);
        }
    }

    /** Checks Parquet files in {@code column=value} folders. */
    public void checkParquet(Path folder) {
        String rows = "FROM read_parquet(%s, hive_partitioning = true)"
                .formatted(Queries.literal(folder.resolve("*=*/*.parquet")));
        List<Column> found = columnsOf(rows);
        if (!Set.copyOf(found).equals(Set.copyOf(columns))) {
            throw new WrongOutputException("The output has the columns " + found + ", and the answer " + columns);
        }
        check(widened(rows));
    }

    /** Engines differ in whether they mark a time as UTC. */
    private static List<Column> columnsOf(String rows) {
        return query("DESCRIBE " + rows).stream()
                .map(row -> new Column(row.get(0), row.get(1).replace(" WITH TIME ZONE", "")))
                .toList();
    }

    /** The path and the kind of every value but null that occurs in the column {@code json}. */
    private static Set<List<String>> fieldsOf(String objects) {
        return new HashSet<>(query("""
                SELECT DISTINCT fullkey, regexp_replace(atom ->> '$', 'U?BIGINT|DOUBLE', 'NUMBER')
                FROM (SELECT DISTINCT json_structure(json) AS shape FROM (%s)), json_tree(shape)
                WHERE (atom ->> '$') <> 'NULL'
                """.formatted(objects)));
    }

    private String widened(String rows) {
        return "SELECT %s FROM (%s)"
                .formatted(
                        each(column -> "CAST(%1$s AS %2$s) AS %1$s".formatted(column.name(), column.wideType())), rows);
    }

    private void check(String actual) {
        if (fingerprint(actual).equals(fingerprint)) {
            return;
        }
        List<String> counts = query("""
                WITH expected AS MATERIALIZED (%s), actual AS MATERIALIZED (%s),
                  surplus AS (FROM actual EXCEPT ALL FROM expected)
                SELECT
                  (SELECT count(*) FROM (FROM expected EXCEPT ALL FROM actual)),
                  (SELECT count(*) FROM surplus),
                  (SELECT count(*) FROM surplus s ANTI JOIN expected e ON s IS NOT DISTINCT FROM e)
                """.formatted(widened(expected), actual)).get(0);
        long wrong = Long.parseLong(counts.get(2));
        throw new WrongOutputException("The output is not the answer. Rows lost: %s, repeated: %s, wrong: %s."
                .formatted(counts.get(0), Long.parseLong(counts.get(1)) - wrong, wrong));
    }

    private List<List<String>> fingerprint(String rows) {
        return query("SELECT count(*), coalesce(sum(hash(hash(%s))), 0) FROM (%s)".formatted(each(Column::name), rows));
    }

    private String each(Function<Column, String> text) {
        return columns.stream().map(text).collect(Collectors.joining(", "));
    }
}
