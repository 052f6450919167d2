package io.github.camelselective.transport.rocketmq;

import io.github.camelselective.selector.text.Printable;
import java.util.List;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.impl.MQClientAPIImpl;
import org.apache.rocketmq.common.filter.ExpressionType;
import org.apache.rocketmq.common.topic.TopicValidator;
import org.apache.rocketmq.remoting.exception.RemotingException;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.heartbeat.SubscriptionData;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;
import org.jspecify.annotations.Nullable;

/** Asks the brokers of a topic whether they take an SQL subscription. One that does not would deliver nothing. */
final class SqlProbe {
    private final RocketSetup setup;
    private final ClientConfig config;
    private final MQClientAPIImpl api;

    private SqlProbe(RocketSetup setup) {
        this.setup = setup;
        this.config = setup.configure(new ClientConfig());
        NettyClientConfig netty = new NettyClientConfig();
        netty.setUseTLS(config.isUseTLS());
        netty.setSocksProxyConfig(config.getSocksProxyConfig());
        netty.setScanAvailableNameSrv(false);
        this.api = new MQClientAPIImpl(netty, null, setup.credentials(), config);
    }

    /** Why the expression cannot be pushed, or null when it can. */
    static @Nullable String whyRefused(RocketSetup setup, String sql) throws InterruptedException {
        SqlProbe probe = new SqlProbe(setup);
        try {
            probe.api.updateNameServerAddressList(probe.config.getNamesrvAddr());
            probe.api.start();
            return probe.ask(sql);
        } catch (RemotingException | MQClientException e) {
            throw setup.cannotReach(e);
        } finally {
            Disconnect.inBackground(probe.api::shutdown);
        }
    }

    private @Nullable String ask(String sql) throws InterruptedException, RemotingException, MQClientException {
        List<BrokerData> brokers = brokersOf(setup.topic());
        if (brokers.isEmpty()) {
            // These are the brokers that create a topic when it is first sent to.
            brokers = brokersOf(TopicValidator.AUTO_CREATE_TOPIC_KEY_TOPIC);
        }
        if (brokers.isEmpty()) {
            return "the topic does not exist, so no broker can say whether enablePropertyFilter is on";
        }
        SubscriptionData subscription = new SubscriptionData(setup.topic(), sql);
        subscription.setExpressionType(ExpressionType.SQL92);
        for (BrokerData broker : brokers) {
            String name = "the broker " + Printable.line(broker.getBrokerName(), 100);
            try {
                api.checkClientInBroker(
                        broker.selectBrokerAddr(),
                        setup.group(),
                        config.buildMQClientId(),
                        subscription,
                        config.getMqClientApiTimeout());
            } catch (MQClientException refusal) {
                if (refusal.getResponseCode() == ResponseCode.SUBSCRIPTION_PARSE_FAILED) {
                    return name + " cannot parse the SQL";
                }
                // The broker has no response code for this.
                if (String.valueOf(refusal.getErrorMessage()).contains("does not support consumer to filter")) {
                    return name + " has enablePropertyFilter off";
                }
                throw refusal;
            }
        }
        return null;
    }

    private List<BrokerData> brokersOf(String topic) throws InterruptedException, RemotingException, MQClientException {
        try {
            return api.getTopicRouteInfoFromNameServer(topic, config.getMqClientApiTimeout())
                    .getBrokerDatas();
        } catch (MQClientException e) {
            if (e.getResponseCode() == ResponseCode.TOPIC_NOT_EXIST) {
                return List.of();
            }
            throw e;
        }
    }
}
