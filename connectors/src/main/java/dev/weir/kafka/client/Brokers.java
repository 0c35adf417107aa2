package dev.weir.kafka.client;

import static dev.weir.kafka.client.Failures.await;
import static java.util.Objects.requireNonNull;

import dev.weir.config.Settings;
import dev.weir.error.WeirException;
import dev.weir.job.Job;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job's way to its cluster: what it asks of the admin client, and where its other clients come from. */
public class Brokers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Brokers.class);

    /** A topic exists for the controller some time before every broker knows of it. */
    private static final Duration PROPAGATION = Duration.ofSeconds(15);

    private final ClientSettings settings;
    private final Admin admin;

    public Brokers(Settings job) {
        settings = new ClientSettings(job);
        admin = Admin.create(settings.admin());
    }

    /** Runs a task on a connection of its own, and turns Kafka's exceptions into messages. */
    public static <T> T use(Job job, Function<Brokers, T> task) {
        try (Brokers brokers = new Brokers(job.settings())) {
            return task.apply(brokers);
        } catch (KafkaException e) {
            throw Failures.explain(e, job);
        }
    }

    Duration longestTransaction() {
        return Duration.ofMillis(settings.transactionMillis());
    }

    public Admin admin() {
        return admin;
    }

    public KafkaConsumer<byte[], byte[]> newConsumer(Map<String, ?> overrides) {
        Map<String, Object> config = settings.consumer();
        config.putAll(overrides);
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** A producer for these topics, which is transactional if it is given an id. */
    public Producer<byte[], byte[]> newProducer(@Nullable String transactionalId, Collection<TopicLimits> topics) {
        Map<String, Object> config = settings.producer(
                topics.stream()
                        .mapToInt(limits -> limits.topic().partitionCount())
                        .sum(),
                topics.stream().mapToInt(TopicLimits::maxBatchBytes).min().orElse(Integer.MAX_VALUE));
        if (transactionalId != null) {
            config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
        }
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    public Set<String> topicNames() {
        return await(admin.listTopics().names());
    }

    /** Those of the topics that exist, by name. */
    public Map<String, Topic> describe(Collection<String> names) {
        Map<String, Topic> topics = new TreeMap<>();
        admin.describeTopics(names).topicNameValues().forEach((name, answer) -> {
            try {
                TopicDescription found = await(answer);
                topics.put(
                        name,
                        new Topic(name, found.topicId(), found.partitions().size()));
            } catch (UnknownTopicOrPartitionException e) {
                LOG.debug("There is no topic {}", name);
            } catch (TopicAuthorizationException e) {
                throw new KafkaException("Can't describe topic " + name, e);
            }
        });
        return topics;
    }

    /** Describes the topics, having created those that were missing. */
    public Map<String, Topic> ensure(List<NewTopic> wanted) {
        List<String> names = wanted.stream().map(NewTopic::name).toList();
        Map<String, Topic> existing = describe(names);
        List<NewTopic> missing = wanted.stream()
                .filter(topic -> !existing.containsKey(topic.name()))
                .toList();
        if (missing.isEmpty()) {
            return existing;
        }
        admin.createTopics(missing).values().forEach((name, created) -> {
            try {
                await(created);
            } catch (TopicExistsException e) {
                LOG.debug("Another worker has just created {}", name);
            } catch (KafkaException e) {
                throw new KafkaException("Can't create topic " + name, e);
            }
        });
        return onceKnown(() -> {
            Map<String, Topic> topics = describe(names);
            if (topics.size() < names.size()) {
                throw new UnknownTopicOrPartitionException("the brokers don't show all of " + names);
            }
            return topics;
        });
    }

    /** The output topic. A missing one is left to the cluster's own policy on creating topics. */
    public Topic outputTopic(String name) {
        Topic topic = describe(List.of(name)).get(name);
        if (topic != null) {
            return topic;
        }
        Map<String, Object> asking = Map.of(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, true);
        try (KafkaConsumer<byte[], byte[]> consumer = newConsumer(asking)) {
            for (int attempt = 0; topic == null && attempt < 50; attempt++) {
                consumer.partitionsFor(name);
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
                topic = describe(List.of(name)).get(name);
            }
        }
        if (topic == null) {
            throw new WeirException(
                    KafkaError.TOPIC_NOT_FOUND, "The output topic " + name + " doesn't exist. Create it.");
        }
        LOG.info("The cluster created the output topic {}, with {} partitions.", name, topic.partitionCount());
        return topic;
    }

    public TopicLimits limits(Topic topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
        return onceKnown(() -> TopicLimits.of(
                topic,
                requireNonNull(
                        await(admin.describeConfigs(List.of(resource)).all()).get(resource)),
                settings.maxRequestBytes()));
    }

    public Map<TopicPartition, Long> firstOffsets(Collection<TopicPartition> partitions) {
        return onceKnown(() -> await(offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED)));
    }

    /** For each partition, the offset before which no transaction is open. */
    public Map<TopicPartition, Long> lastStableOffsets(Collection<TopicPartition> partitions) {
        return onceKnown(() -> await(offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED)));
    }

    /** For each partition, the offset after all that has been written, committed or not. */
    public Map<TopicPartition, Long> highWatermarks(Collection<TopicPartition> partitions) {
        return onceKnown(() -> await(askHighWatermarks(partitions)));
    }

    public Future<Map<TopicPartition, Long>> askHighWatermarks(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    private Future<Map<TopicPartition, Long>> offsets(
            Collection<TopicPartition> partitions, OffsetSpec spec, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        partitions.forEach(partition -> request.put(partition, spec));
        return admin.listOffsets(request, new ListOffsetsOptions(isolation))
                .all()
                .thenApply(answer -> {
                    Map<TopicPartition, Long> offsets = new HashMap<>();
                    answer.forEach((partition, found) -> offsets.put(partition, found.offset()));
                    return offsets;
                });
    }

    /** A group's committed offsets. Those in a transaction that is still open don't show. */
    public Map<TopicPartition, OffsetAndMetadata> committedOffsets(String group) {
        Map<TopicPartition, OffsetAndMetadata> offsets =
                new HashMap<>(await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()));
        offsets.values().removeIf(Objects::isNull);
        return offsets;
    }

    /** The instance ids of a group's members. */
    public Set<String> members(String group) {
        try {
            return requireNonNull(
                            await(admin.describeConsumerGroups(List.of(group)).all())
                                    .get(group))
                    .members()
                    .stream()
                    .map(member -> member.groupInstanceId().orElse(member.consumerId()))
                    .collect(Collectors.toSet());
        } catch (GroupIdNotFoundException e) {
            return Set.of();
        }
    }

    /** Deletes the records before each offset, in the background. A later purge makes up for one that fails. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void purge(Map<TopicPartition, Long> before) {
        Map<TopicPartition, RecordsToDelete> request = new HashMap<>();
        before.forEach((partition, offset) -> request.put(partition, RecordsToDelete.beforeOffset(offset)));
        admin.deleteRecords(request).all().whenComplete((done, failure) -> {
            if (failure != null
                    && Failures.find(failure, RetriableException.class).isEmpty()) {
                LOG.warn("Can't purge {}, so they keep growing: {}", before.keySet(), Failures.describe(failure));
            }
        });
    }

    private static <T> T onceKnown(Supplier<T> request) {
        long deadline = System.nanoTime() + PROPAGATION.toNanos();
        while (true) {
            try {
                return request.get();
            } catch (UnknownTopicOrPartitionException e) {
                if (System.nanoTime() - deadline > 0) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ofSeconds(2));
    }
}
