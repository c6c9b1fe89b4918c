// Generated from the OpenAPI file by `npm run generate`. Do not edit.

export interface paths {
    "/api/v1/app": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List applications */
        get: operations["application.list"];
        put?: never;
        /** Create an application */
        post: operations["application.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an application */
        get: operations["application.get"];
        /** Create or replace an application */
        put: operations["application.upsert"];
        post?: never;
        /** Delete an application with all that it holds */
        delete: operations["application.delete"];
        options?: never;
        head?: never;
        /** Change some fields of an application */
        patch: operations["application.patch"];
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List endpoints */
        get: operations["endpoint.list"];
        put?: never;
        /** Create an endpoint */
        post: operations["endpoint.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an endpoint */
        get: operations["endpoint.get"];
        /** Create or replace an endpoint */
        put: operations["endpoint.upsert"];
        post?: never;
        /** Delete an endpoint and cancel what it is owed */
        delete: operations["endpoint.delete"];
        options?: never;
        head?: never;
        /** Change some fields of an endpoint */
        patch: operations["endpoint.patch"];
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Hold deliveries without using up attempts */
        post: operations["endpoint.pause"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send what waits, at once */
        post: operations["endpoint.resume"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Reveal the signing secret */
        get: operations["endpoint.getSecret"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/secret/rotate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Replace the signing secret, with an overlap */
        post: operations["endpoint.rotateSecret"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/headers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the custom headers; sensitive values are withheld */
        get: operations["endpoint.getHeaders"];
        /** Replace the custom headers */
        put: operations["endpoint.setHeaders"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Set or remove some custom headers */
        patch: operations["endpoint.patchHeaders"];
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count deliveries by state */
        get: operations["endpoint.getStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/attempt-stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count attempts by result */
        get: operations["endpoint.getAttemptStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/event-type": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List event types */
        get: operations["eventType.list"];
        put?: never;
        /** Create an event type, or revive an archived one */
        post: operations["eventType.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/event-type/import/openapi": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Create or update event types from the webhooks of an OpenAPI document */
        post: operations["eventType.importOpenapi"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/event-type/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an event type */
        get: operations["eventType.get"];
        /** Create or replace an event type */
        put: operations["eventType.upsert"];
        post?: never;
        /** Archive or expunge an event type */
        delete: operations["eventType.delete"];
        options?: never;
        head?: never;
        /** Change some fields of an event type */
        patch: operations["eventType.patch"];
        trace?: never;
    };
    "/api/v1/app/{app}/msg": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List messages, newest first */
        get: operations["message.list"];
        put?: never;
        /** Send a message. The answer follows its flushed commit */
        post: operations["message.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/msg/batch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send up to 1,000 messages, all or none */
        post: operations["message.createBatch"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/msg/precheck/active": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Ask whether any endpoint would get such a message */
        post: operations["message.precheck"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/rejection": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List messages from transactions that were refused after the commit */
        get: operations["message.listRejections"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/msg/{message}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a message by its id, its event id or its provider's id */
        get: operations["message.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/msg/{message}/content": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the body exactly as it is signed and sent */
        get: operations["message.getContent"];
        put?: never;
        post?: never;
        /** Remove a message's payload, and cancel its pending deliveries */
        delete: operations["message.expungeContent"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/attempt/endpoint/{endpoint}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List an endpoint's attempts */
        get: operations["messageAttempt.listByEndpoint"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/attempt/msg/{message}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a message's attempts */
        get: operations["messageAttempt.listByMsg"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/msg": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the messages that an endpoint is or was owed */
        get: operations["messageAttempt.listAttemptedMessages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/msg/{message}/endpoint": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the endpoints that a message is or was owed to */
        get: operations["messageAttempt.listAttemptedDestinations"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/msg/{message}/attempt/{attempt}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an attempt */
        get: operations["messageAttempt.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/msg/{message}/endpoint/{endpoint}/resend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a message to an endpoint again */
        post: operations["messageAttempt.resend"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/dead-letter": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List dead letters, newest message first */
        get: operations["deadLetter.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/dead-letter/count": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count dead letters */
        get: operations["deadLetter.count"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/dead-letter/groups": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count dead letters by endpoint and cause, largest group first */
        get: operations["deadLetter.groups"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/dead-letter/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send dead letters again */
        post: operations["deadLetter.replay"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/dead-letter/discard": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give dead letters up: they become cancelled */
        post: operations["deadLetter.discard"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/recover": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send an endpoint's dead letters again */
        post: operations["endpoint.recover"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/replay-missing": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send an endpoint the messages that it subscribes to and was never owed */
        post: operations["endpoint.replayMissing"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/bulk-replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send an endpoint whatever a filter names again, successes included */
        post: operations["endpoint.bulkReplay"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/recover": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send an endpoint's dead letters again */
        post: operations["ingest.endpoint.recover"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/replay-missing": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send an endpoint the messages that it subscribes to and was never owed */
        post: operations["ingest.endpoint.replayMissing"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/bulk-replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send an endpoint whatever a filter names again, successes included */
        post: operations["ingest.endpoint.bulkReplay"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/background-task": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List background tasks, newest first */
        get: operations["backgroundTask.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/background-task/{task}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a background task, with its progress */
        get: operations["backgroundTask.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stats/usage/app": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Count each application's deliveries in a window */
        post: operations["statistics.aggregateAppStats"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stats/usage/event-types": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** List the event types that each application subscribes to */
        put: operations["statistics.aggregateEventTypes"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/environment/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Export the event catalog */
        post: operations["environment.export"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/environment/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Add and update event types from an export */
        post: operations["environment.import"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List endpoints */
        get: operations["operationalWebhook.endpoint.list"];
        put?: never;
        /** Create an endpoint */
        post: operations["operationalWebhook.endpoint.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an endpoint */
        get: operations["operationalWebhook.endpoint.get"];
        /** Create or replace an endpoint */
        put: operations["operationalWebhook.endpoint.upsert"];
        post?: never;
        /** Delete an endpoint and cancel what it is owed */
        delete: operations["operationalWebhook.endpoint.delete"];
        options?: never;
        head?: never;
        /** Change some fields of an endpoint */
        patch: operations["operationalWebhook.endpoint.patch"];
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Hold deliveries without using up attempts */
        post: operations["operationalWebhook.endpoint.pause"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send what waits, at once */
        post: operations["operationalWebhook.endpoint.resume"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Reveal the signing secret */
        get: operations["operationalWebhook.endpoint.getSecret"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/secret/rotate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Replace the signing secret, with an overlap */
        post: operations["operationalWebhook.endpoint.rotateSecret"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/headers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the custom headers; sensitive values are withheld */
        get: operations["operationalWebhook.endpoint.getHeaders"];
        /** Replace the custom headers */
        put: operations["operationalWebhook.endpoint.setHeaders"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Set or remove some custom headers */
        patch: operations["operationalWebhook.endpoint.patchHeaders"];
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count deliveries by state */
        get: operations["operationalWebhook.endpoint.getStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/attempt-stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count attempts by result */
        get: operations["operationalWebhook.endpoint.getAttemptStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/msg": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List messages, newest first */
        get: operations["operationalWebhook.message.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/msg/{message}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a message by its id, its event id or its provider's id */
        get: operations["operationalWebhook.message.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/msg/{message}/content": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the body exactly as it is signed and sent */
        get: operations["operationalWebhook.message.getContent"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/attempt/endpoint/{endpoint}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List an endpoint's attempts */
        get: operations["operationalWebhook.messageAttempt.listByEndpoint"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/attempt/msg/{message}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a message's attempts */
        get: operations["operationalWebhook.messageAttempt.listByMsg"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/msg": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the messages that an endpoint is or was owed */
        get: operations["operationalWebhook.messageAttempt.listAttemptedMessages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/msg/{message}/endpoint": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the endpoints that a message is or was owed to */
        get: operations["operationalWebhook.messageAttempt.listAttemptedDestinations"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/msg/{message}/attempt/{attempt}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an attempt */
        get: operations["operationalWebhook.messageAttempt.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/msg/{message}/endpoint/{endpoint}/resend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a message to an endpoint again */
        post: operations["operationalWebhook.messageAttempt.resend"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/destination": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Create a pull endpoint */
        post: operations["destination.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/poller/{endpoint}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Fetch a pull endpoint's messages, and acknowledge the answer whose iterator is passed */
        get: operations["message.poller.poll"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/poller/{endpoint}/consumer/{consumer}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Fetch a pull endpoint's messages as a consumer whose position the server keeps */
        get: operations["message.poller.consumerPoll"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/poller/{endpoint}/consumer/{consumer}/seek": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Move a consumer to a time */
        post: operations["message.poller.consumerSeek"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/poller/{endpoint}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Fetch a pull endpoint's messages, and acknowledge the answer whose iterator is passed */
        get: operations["ingest.message.poller.poll"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/poller/{endpoint}/consumer/{consumer}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Fetch a pull endpoint's messages as a consumer whose position the server keeps */
        get: operations["ingest.message.poller.consumerPoll"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/poller/{endpoint}/consumer/{consumer}/seek": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Move a consumer to a time */
        post: operations["ingest.message.poller.consumerSeek"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/poller/{endpoint}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Fetch a pull endpoint's messages, and acknowledge the answer whose iterator is passed */
        get: operations["operationalWebhook.message.poller.poll"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/poller/{endpoint}/consumer/{consumer}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Fetch a pull endpoint's messages as a consumer whose position the server keeps */
        get: operations["operationalWebhook.message.poller.consumerPoll"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/poller/{endpoint}/consumer/{consumer}/seek": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Move a consumer to a time */
        post: operations["operationalWebhook.message.poller.consumerSeek"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/ownership": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get where the proof of an endpoint's URL stands */
        get: operations["endpoint.getOwnership"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/ownership/challenge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send the Standard Webhooks challenge to an endpoint's URL */
        post: operations["endpoint.challenge"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/ownership/code": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a code to an endpoint's URL, for its owner to paste back */
        post: operations["endpoint.sendCode"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/ownership/confirm": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Prove a URL with the code that was sent to it */
        post: operations["endpoint.confirmCode"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/endpoint/{endpoint}/send-example": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send an event type's example to this endpoint only */
        post: operations["endpoint.sendExample"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/ownership": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get where the proof of an endpoint's URL stands */
        get: operations["ingest.endpoint.getOwnership"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/ownership/challenge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send the Standard Webhooks challenge to an endpoint's URL */
        post: operations["ingest.endpoint.challenge"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/ownership/code": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a code to an endpoint's URL, for its owner to paste back */
        post: operations["ingest.endpoint.sendCode"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/ownership/confirm": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Prove a URL with the code that was sent to it */
        post: operations["ingest.endpoint.confirmCode"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/send-example": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send an event type's example to this endpoint only */
        post: operations["ingest.endpoint.sendExample"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/ownership": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get where the proof of an endpoint's URL stands */
        get: operations["operationalWebhook.endpoint.getOwnership"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/ownership/challenge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send the Standard Webhooks challenge to an endpoint's URL */
        post: operations["operationalWebhook.endpoint.challenge"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/ownership/code": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a code to an endpoint's URL, for its owner to paste back */
        post: operations["operationalWebhook.endpoint.sendCode"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/ownership/confirm": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Prove a URL with the code that was sent to it */
        post: operations["operationalWebhook.endpoint.confirmCode"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/operational-webhook/endpoint/{endpoint}/send-example": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send an event type's example to this endpoint only */
        post: operations["operationalWebhook.endpoint.sendExample"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/msg/bulk-expunge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Remove the payloads of up to 1,000 messages */
        post: operations["message.bulkExpungeContent"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/msg/expunge-all-contents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Remove every message's payload, in the background */
        post: operations["message.expungeAllContents"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/msg/{message}/attempt/{attempt}/content": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Remove the answer that an attempt got */
        delete: operations["messageAttempt.expungeContent"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/msg/{message}/content": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the body exactly as it is signed and sent */
        get: operations["ingest.message.getContent"];
        put?: never;
        post?: never;
        /** Remove a message's payload, and cancel its pending deliveries */
        delete: operations["ingest.message.expungeContent"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/msg/bulk-expunge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Remove the payloads of up to 1,000 messages */
        post: operations["ingest.message.bulkExpungeContent"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/msg/expunge-all-contents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Remove every message's payload, in the background */
        post: operations["ingest.message.expungeAllContents"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/msg/{message}/attempt/{attempt}/content": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Remove the answer that an attempt got */
        delete: operations["ingest.messageAttempt.expungeContent"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/provider": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the built-in providers, with their set-up steps */
        get: operations["ingest.provider.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List sources */
        get: operations["ingest.source.list"];
        put?: never;
        /** Create a source */
        post: operations["ingest.source.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a source */
        get: operations["ingest.source.get"];
        /** Create or replace a source */
        put: operations["ingest.source.upsert"];
        post?: never;
        /** Delete a source with all that it holds */
        delete: operations["ingest.source.delete"];
        options?: never;
        head?: never;
        /** Change some fields of a source */
        patch: operations["ingest.source.patch"];
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/token/rotate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give a source a new ingest URL */
        post: operations["ingest.source.rotateToken"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/rejection": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count a source's refused requests by reason, with a recent sample */
        get: operations["ingest.source.listRejections"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count a source's rejections, duplicates, skipped snapshots and reconciled gaps */
        get: operations["ingest.source.getStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/unhandled": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the events that no handler or endpoint has been given */
        get: operations["ingest.source.listUnhandled"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/in/{token}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Take a provider's webhook. The answer follows its flushed commit */
        get: operations["ingest.receiveByGet"];
        /** Take a provider's webhook. The answer follows its flushed commit */
        put: operations["ingest.receiveByPut"];
        /** Take a provider's webhook. The answer follows its flushed commit */
        post: operations["ingest.receive"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List endpoints */
        get: operations["ingest.endpoint.list"];
        put?: never;
        /** Create an endpoint */
        post: operations["ingest.endpoint.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an endpoint */
        get: operations["ingest.endpoint.get"];
        /** Create or replace an endpoint */
        put: operations["ingest.endpoint.upsert"];
        post?: never;
        /** Delete an endpoint and cancel what it is owed */
        delete: operations["ingest.endpoint.delete"];
        options?: never;
        head?: never;
        /** Change some fields of an endpoint */
        patch: operations["ingest.endpoint.patch"];
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Hold deliveries without using up attempts */
        post: operations["ingest.endpoint.pause"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send what waits, at once */
        post: operations["ingest.endpoint.resume"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Reveal the signing secret */
        get: operations["ingest.endpoint.getSecret"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/secret/rotate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Replace the signing secret, with an overlap */
        post: operations["ingest.endpoint.rotateSecret"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/headers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the custom headers; sensitive values are withheld */
        get: operations["ingest.endpoint.getHeaders"];
        /** Replace the custom headers */
        put: operations["ingest.endpoint.setHeaders"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Set or remove some custom headers */
        patch: operations["ingest.endpoint.patchHeaders"];
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count deliveries by state */
        get: operations["ingest.endpoint.getStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/attempt-stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count attempts by result */
        get: operations["ingest.endpoint.getAttemptStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/msg": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List messages, newest first */
        get: operations["ingest.message.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/msg/{message}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a message by its id, its event id or its provider's id */
        get: operations["ingest.message.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/attempt/endpoint/{endpoint}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List an endpoint's attempts */
        get: operations["ingest.messageAttempt.listByEndpoint"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/attempt/msg/{message}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a message's attempts */
        get: operations["ingest.messageAttempt.listByMsg"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/endpoint/{endpoint}/msg": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the messages that an endpoint is or was owed */
        get: operations["ingest.messageAttempt.listAttemptedMessages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/msg/{message}/endpoint": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the endpoints that a message is or was owed to */
        get: operations["ingest.messageAttempt.listAttemptedDestinations"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/msg/{message}/attempt/{attempt}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an attempt */
        get: operations["ingest.messageAttempt.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/msg/{message}/endpoint/{endpoint}/resend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a message to an endpoint again */
        post: operations["ingest.messageAttempt.resend"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The dashboard session that the cookie stands for, or null */
        get: operations["session.resume"];
        put?: never;
        /** Sign in to the dashboard: exchange a token for a cookie. Needs the header X-Hookwright-CSRF */
        post: operations["session.create"];
        /** Sign out of the dashboard. Needs the header X-Hookwright-CSRF */
        delete: operations["session.delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Who the caller is and what it may do, with the operator's name, colour and logo */
        get: operations["session.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/token": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List API tokens */
        get: operations["token.list"];
        put?: never;
        /** Create an API token, which is shown only this once */
        post: operations["token.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/token/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revoke an API token */
        delete: operations["token.revoke"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the audit log, newest first */
        get: operations["audit.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/app-portal-access/{app}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make a link to an application's portal */
        post: operations["authentication.appPortalAccess"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/dashboard-access/{app}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** The 1.x SDKs' way to make a portal link, with every capability */
        post: operations["authentication.dashboardAccess"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/logout": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** End the portal link that the caller came by */
        post: operations["authentication.logout"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/auth/app/{app}/expire-all": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** End portal links, now or after a delay */
        post: operations["authentication.expireAll"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/expire-all": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** End portal links, now or after a delay */
        post: operations["ingest.authentication.expireAll"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/dashboard": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make a link to a source's portal */
        post: operations["ingest.authentication.consumerPortalAccess"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/app/{app}/msg/{message}/reveal": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Get the body with nothing masked. Goes in the audit log */
        post: operations["message.reveal"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ingest/api/v1/source/{app}/msg/{message}/reveal": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Get the body with nothing masked. Goes in the audit log */
        post: operations["ingest.message.reveal"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/overview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Traffic, latency and backlog over time */
        get: operations["insight.overview"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/attention": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the endpoints and sources that need attention */
        get: operations["insight.attention"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Find whatever has an id, across applications and sources */
        get: operations["insight.search"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/msg": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List or tail messages across applications and sources */
        get: operations["insight.messages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Liveness: the process answers */
        get: operations["health.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/health/ready": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Readiness: the database answers, and no shutdown has begun */
        get: operations["health.ready"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** This node's metrics, as Prometheus text */
        get: operations["metrics.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/openapi.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** This API, as OpenAPI */
        get: operations["openapi.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** ApplicationOut */
        ApplicationOut: {
            id: string;
            name: string;
            uid: string | null;
            throttleRate: number | null;
            rateLimit: number | null;
            metadata: {
                [key: string]: string;
            };
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
        };
        /** ListApplicationOut */
        ListApplicationOut: {
            data: components["schemas"]["ApplicationOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** HTTPValidationError */
        HTTPValidationError: {
            detail: {
                loc: string[];
                msg: string;
                type: string;
            }[];
        };
        /** HttpErrorOut */
        HttpErrorOut: {
            code: string;
            detail: string;
        };
        /** ApplicationIn */
        ApplicationIn: {
            name: string;
            uid?: string | null;
            /** @description Messages a second to each endpoint that sets no rate of its own */
            throttleRate?: number | null;
            /** @description The 1.x SDKs' name for `throttleRate` */
            rateLimit?: number | null;
            metadata?: {
                [key: string]: string;
            } | null;
            /** @description Keeps the id that the application had in another system */
            id?: string;
        };
        /** ApplicationPatch */
        ApplicationPatch: {
            name?: string;
            uid?: string | null;
            /** @description Messages a second to each endpoint that sets no rate of its own */
            throttleRate?: number | null;
            /** @description The 1.x SDKs' name for `throttleRate` */
            rateLimit?: number | null;
            metadata?: {
                [key: string]: string;
            } | null;
        };
        /** EndpointOut */
        EndpointOut: {
            id: string;
            url: string;
            description: string;
            uid: string | null;
            throttleRate: number | null;
            rateLimit: number | null;
            disabled: boolean;
            eventTypes: string[] | null;
            filterTypes: string[] | null;
            channels: string[] | null;
            metadata: {
                [key: string]: string;
            };
            version: number;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** @enum {string} */
            kind: "http" | "handler" | "pull";
            signatureSchemes: ("standard-webhooks" | "svix" | "x-webhook" | "ed25519")[];
            /** @description Waits between attempts, as ["5s", "5m"] or "5s,5m", or exponential backoff */
            retrySchedule: string[] | string | {
                /** Format: duration-text */
                first: string;
                /** @description 2 unless given */
                factor?: number;
                /** Format: duration-text */
                cap?: string;
                /** @description In all, the first included */
                attempts: number;
            } | null;
            timeout: string | null;
            maxConcurrency: number | null;
            ordered: boolean;
            pauseOnDeadLetter: boolean;
            /** @description Selects messages by their payload's fields */
            filter: {
                [key: string]: unknown;
            } | null;
            customerOwned: boolean;
            /** @description False while deliveries are held for proof of ownership */
            verified: boolean;
            paused: boolean;
            /** @enum {string|null} */
            disabledReason: "manual" | "failing" | "gone" | null;
            /** @enum {string} */
            breaker: "closed" | "open";
            /** Format: date-time */
            failingSince: string | null;
        };
        /** ListEndpointOut */
        ListEndpointOut: {
            data: components["schemas"]["EndpointOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** EndpointIn */
        EndpointIn: {
            /** @description Credentials in it are kept secret */
            url?: string;
            description?: string | null;
            uid?: string | null;
            /** @description Messages a second; 0 is no limit */
            throttleRate?: number | null;
            /** @description The 1.x SDKs' name for `throttleRate` */
            rateLimit?: number | null;
            disabled?: boolean | null;
            /** @description Names or patterns such as `invoice.*`. Null selects all */
            eventTypes?: string[] | null;
            /** @description The 1.x SDKs' name for `eventTypes` */
            filterTypes?: string[] | null;
            channels?: string[] | null;
            metadata?: {
                [key: string]: string;
            } | null;
            /** @description `whsec_` and base64, or a `whsk_` Ed25519 seed */
            secret?: string | null;
            headers?: {
                [key: string]: string;
            } | null;
            signatureSchemes?: ("standard-webhooks" | "svix" | "x-webhook" | "ed25519")[] | null;
            /** @description Waits between attempts, as ["5s", "5m"] or "5s,5m", or exponential backoff */
            retrySchedule?: string[] | string | {
                /** Format: duration-text */
                first: string;
                /** @description 2 unless given */
                factor?: number;
                /** Format: duration-text */
                cap?: string;
                /** @description In all, the first included */
                attempts: number;
            } | null;
            /** Format: duration-text */
            timeout?: string | null;
            maxConcurrency?: number | null;
            ordered?: boolean | null;
            /** @description Pause, and do not go on, when a delivery becomes a dead letter */
            pauseOnDeadLetter?: boolean | null;
            /** @description Selects messages by their payload's fields */
            filter?: {
                [key: string]: unknown;
            } | null;
            /** @description A customer typed the URL: treat it as if set through the portal */
            customerOwned?: boolean | null;
            /** @description True: the operator vouches for the URL, so it needs no proof */
            verified?: boolean;
            removeCredentials?: boolean;
            /**
             * @description `http` unless given, and then `url` is required
             * @enum {string}
             */
            kind?: "http" | "pull";
            /** @description Keeps the id that the endpoint had in another system */
            id?: string;
        };
        /** EndpointPatch */
        EndpointPatch: {
            /** @description Credentials in it are kept secret */
            url?: string;
            description?: string | null;
            uid?: string | null;
            /** @description Messages a second; 0 is no limit */
            throttleRate?: number | null;
            /** @description The 1.x SDKs' name for `throttleRate` */
            rateLimit?: number | null;
            disabled?: boolean | null;
            /** @description Names or patterns such as `invoice.*`. Null selects all */
            eventTypes?: string[] | null;
            /** @description The 1.x SDKs' name for `eventTypes` */
            filterTypes?: string[] | null;
            channels?: string[] | null;
            metadata?: {
                [key: string]: string;
            } | null;
            /** @description `whsec_` and base64, or a `whsk_` Ed25519 seed */
            secret?: string | null;
            headers?: {
                [key: string]: string;
            } | null;
            signatureSchemes?: ("standard-webhooks" | "svix" | "x-webhook" | "ed25519")[] | null;
            /** @description Waits between attempts, as ["5s", "5m"] or "5s,5m", or exponential backoff */
            retrySchedule?: string[] | string | {
                /** Format: duration-text */
                first: string;
                /** @description 2 unless given */
                factor?: number;
                /** Format: duration-text */
                cap?: string;
                /** @description In all, the first included */
                attempts: number;
            } | null;
            /** Format: duration-text */
            timeout?: string | null;
            maxConcurrency?: number | null;
            ordered?: boolean | null;
            /** @description Pause, and do not go on, when a delivery becomes a dead letter */
            pauseOnDeadLetter?: boolean | null;
            /** @description Selects messages by their payload's fields */
            filter?: {
                [key: string]: unknown;
            } | null;
            /** @description A customer typed the URL: treat it as if set through the portal */
            customerOwned?: boolean | null;
            /** @description True: the operator vouches for the URL, so it needs no proof */
            verified?: boolean;
            removeCredentials?: boolean;
        };
        /** EndpointSecretOut */
        EndpointSecretOut: {
            key: string;
            /** @description Verifies the `ed25519` scheme, together with the endpoint's id */
            publicKey: string | null;
            /**
             * Format: date-time
             * @description When the last older secret stops signing
             */
            previousExpiresAt: string | null;
        };
        /** EndpointSecretRotateIn */
        EndpointSecretRotateIn: {
            /** @description `whsec_` and base64, or a `whsk_` Ed25519 seed */
            key?: string | null;
            /** @description How long older secrets still sign: a day unless given */
            gracePeriodSeconds?: number | null;
        };
        /** EndpointHeadersOut */
        EndpointHeadersOut: {
            headers: {
                [key: string]: string;
            };
            sensitive: string[];
        };
        /** EndpointHeadersIn */
        EndpointHeadersIn: {
            headers: {
                [key: string]: string;
            };
        };
        /** EndpointHeadersPatchIn */
        EndpointHeadersPatchIn: {
            headers: {
                [key: string]: string | null;
            };
            deleteHeaders?: string[] | null;
        };
        /** EndpointStats */
        EndpointStats: {
            success: number;
            fail: number;
            canceled: number;
            pending: number;
            sending: number;
        };
        /** EndpointAttemptStats */
        EndpointAttemptStats: {
            success: number;
            fail: number;
            canceled: number;
        };
        /** EventTypeOut */
        EventTypeOut: {
            name: string;
            description: string;
            archived: boolean;
            deprecated: boolean;
            /** @description A JSON Schema for each schema version. Its `examples` are what a test event sends */
            schemas: {
                [key: string]: Record<string, never> | boolean;
            } | null;
            groupName: string | null;
            featureFlags: string[] | null;
            featureFlag: string | null;
            /**
             * @description Whether the payload tells what happened, holds a resource's whole state, or only says what to fetch
             * @enum {string}
             */
            payloadKind: "event" | "snapshot" | "pointer";
            sensitiveFields: string[];
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
        };
        /** ListEventTypeOut */
        ListEventTypeOut: {
            data: components["schemas"]["EventTypeOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** EventTypeIn */
        EventTypeIn: {
            name: string;
            description: string;
            archived?: boolean | null;
            deprecated?: boolean | null;
            /** @description A JSON Schema for each schema version. Its `examples` are what a test event sends */
            schemas?: {
                [key: string]: Record<string, never> | boolean;
            } | null;
            groupName?: string | null;
            featureFlags?: string[] | null;
            /** @description The 1.x SDKs' single feature flag */
            featureFlag?: string | null;
            /**
             * @description Whether the payload tells what happened, holds a resource's whole state, or only says what to fetch
             * @enum {string|null}
             */
            payloadKind?: "event" | "snapshot" | "pointer" | null;
            /** @description Dotted paths into the body, masked wherever a payload is shown; `*` is any key */
            sensitiveFields?: string[] | null;
        };
        /** EventTypeImportOpenApiIn */
        EventTypeImportOpenApiIn: {
            spec?: {
                [key: string]: unknown;
            } | null;
            /** @description YAML or JSON text */
            specRaw?: string | null;
            dryRun?: boolean | null;
            /** @description Archive the types that the document lacks */
            replaceAll?: boolean | null;
        };
        /** EventTypeImportOpenApiOut */
        EventTypeImportOpenApiOut: {
            data: {
                modified: string[];
                to_modify: components["schemas"]["EventTypeIn"][] | null;
            };
        };
        /** EventTypeUpsertIn */
        EventTypeUpsertIn: {
            description: string;
            archived?: boolean | null;
            deprecated?: boolean | null;
            /** @description A JSON Schema for each schema version. Its `examples` are what a test event sends */
            schemas?: {
                [key: string]: Record<string, never> | boolean;
            } | null;
            groupName?: string | null;
            featureFlags?: string[] | null;
            /** @description The 1.x SDKs' single feature flag */
            featureFlag?: string | null;
            /**
             * @description Whether the payload tells what happened, holds a resource's whole state, or only says what to fetch
             * @enum {string|null}
             */
            payloadKind?: "event" | "snapshot" | "pointer" | null;
            /** @description Dotted paths into the body, masked wherever a payload is shown; `*` is any key */
            sensitiveFields?: string[] | null;
        };
        /** EventTypePatch */
        EventTypePatch: {
            description?: string;
            archived?: boolean | null;
            deprecated?: boolean | null;
            /** @description A JSON Schema for each schema version. Its `examples` are what a test event sends */
            schemas?: {
                [key: string]: Record<string, never> | boolean;
            } | null;
            groupName?: string | null;
            featureFlags?: string[] | null;
            /** @description The 1.x SDKs' single feature flag */
            featureFlag?: string | null;
            /**
             * @description Whether the payload tells what happened, holds a resource's whole state, or only says what to fetch
             * @enum {string|null}
             */
            payloadKind?: "event" | "snapshot" | "pointer" | null;
            /** @description Dotted paths into the body, masked wherever a payload is shown; `*` is any key */
            sensitiveFields?: string[] | null;
        };
        /** MessageIn */
        MessageIn: {
            eventType: string;
            /** @description Sent as it is, byte for byte */
            payload?: {
                [key: string]: unknown;
            };
            /** @description In place of `payload`: sent in `{id, type, occurred_at, version, resource?, data}` */
            data?: unknown;
            /** @description The event type's oldest unless given */
            schemaVersion?: string | number | null;
            /** Format: date-time */
            occurredAt?: string | null;
            /** @description What the event is about. An ordered endpoint keeps order within one resource */
            resource?: {
                id: string;
                version?: string | number | null;
            } | null;
            /** @description Unique in the application; a repeat gets 409 */
            eventId?: string | null;
            channels?: string[] | null;
            tags?: string[] | null;
            application?: components["schemas"]["ApplicationIn"] | null;
            transformationsParams?: {
                /** @description Sent in place of `payload`; it need not be JSON */
                rawPayload?: string | null;
                /** @description Only `content-type` is used */
                headers?: {
                    [key: string]: string;
                } | null;
            } | null;
            /** Format: date-time */
            deliverAt?: string | null;
            /** @description Days */
            payloadRetentionPeriod?: number | null;
            payloadRetentionHours?: number | null;
        };
        /** MessageOut */
        MessageOut: {
            id: string;
            eventType: string;
            /** @description The body. One that is no JSON object is wrapped as `{raw}` or `{rawBase64}` */
            payload: {
                [key: string]: unknown;
            };
            /** Format: date-time */
            timestamp: string;
            eventId: string | null;
            channels: string[] | null;
            tags: string[] | null;
            /** Format: date-time */
            deliverAt: string | null;
            providerId?: string;
            contentType?: string;
            schemaVersion?: string;
            /** Format: date-time */
            occurredAt?: string;
            resource?: {
                id: string;
                version?: string | number | null;
            };
            reconciled?: boolean;
            example?: boolean;
        };
        /** ListMessageOut */
        ListMessageOut: {
            data: components["schemas"]["MessageOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** MessageBatchIn */
        MessageBatchIn: {
            messages: components["schemas"]["MessageIn"][];
        };
        /** MessageBatchOut */
        MessageBatchOut: {
            data: components["schemas"]["MessageOut"][];
        };
        /** MessagePrecheckIn */
        MessagePrecheckIn: {
            eventType: string;
            channels?: string[] | null;
        };
        /** MessagePrecheckOut */
        MessagePrecheckOut: {
            active: boolean;
        };
        /** OutboxRejectionOut */
        OutboxRejectionOut: {
            id: string;
            eventType: string;
            /** @description The body. One that is no JSON object is wrapped as `{raw}` or `{rawBase64}` */
            payload: {
                [key: string]: unknown;
            };
            /** Format: date-time */
            timestamp: string;
            eventId: string | null;
            channels: string[] | null;
            tags: string[] | null;
            /** Format: date-time */
            deliverAt: string | null;
            providerId?: string;
            contentType?: string;
            schemaVersion?: string;
            /** Format: date-time */
            occurredAt?: string;
            resource?: {
                id: string;
                version?: string | number | null;
            };
            reconciled?: boolean;
            example?: boolean;
            reason: string;
        };
        /** ListOutboxRejectionOut */
        ListOutboxRejectionOut: {
            data: components["schemas"]["OutboxRejectionOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** MessageAttemptOut */
        MessageAttemptOut: {
            id: string;
            msgId: string;
            endpointId: string;
            url: string;
            response: string;
            responseStatusCode: number;
            responseDurationMs: number;
            /**
             * @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled
             * @enum {integer}
             */
            status: 0 | 1 | 2 | 3 | 4;
            /** @enum {string} */
            statusText: "success" | "pending" | "fail" | "sending" | "canceled";
            /**
             * @description 0 scheduled, 1 manual
             * @enum {integer}
             */
            triggerType: 0 | 1;
            /** Format: date-time */
            timestamp: string;
            msg: components["schemas"]["MessageOut"] | null;
            /** @enum {string|null} */
            cause: "status" | "redirect" | "timeout" | "dns" | "connection" | "tls" | "guard" | "handler" | "expired" | "disabled" | "deleted" | "expunged" | "discarded" | null;
        };
        /** ListMessageAttemptOut */
        ListMessageAttemptOut: {
            data: components["schemas"]["MessageAttemptOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** EndpointMessageOut */
        EndpointMessageOut: {
            id: string;
            eventType: string;
            /** @description The body. One that is no JSON object is wrapped as `{raw}` or `{rawBase64}` */
            payload: {
                [key: string]: unknown;
            };
            /** Format: date-time */
            timestamp: string;
            eventId: string | null;
            channels: string[] | null;
            tags: string[] | null;
            /** Format: date-time */
            deliverAt: string | null;
            providerId?: string;
            contentType?: string;
            schemaVersion?: string;
            /** Format: date-time */
            occurredAt?: string;
            resource?: {
                id: string;
                version?: string | number | null;
            };
            reconciled?: boolean;
            example?: boolean;
            /**
             * @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled
             * @enum {integer}
             */
            status: 0 | 1 | 2 | 3 | 4;
            /** @enum {string} */
            statusText: "success" | "pending" | "fail" | "sending" | "canceled";
            /** Format: date-time */
            nextAttempt: string | null;
            /** @enum {string} */
            state: "pending" | "succeeded" | "dead" | "cancelled";
            /**
             * @description Why it is dead or cancelled
             * @enum {string|null}
             */
            cause: "status" | "redirect" | "timeout" | "dns" | "connection" | "tls" | "guard" | "handler" | "expired" | "disabled" | "deleted" | "expunged" | "discarded" | null;
        };
        /** ListEndpointMessageOut */
        ListEndpointMessageOut: {
            data: components["schemas"]["EndpointMessageOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** MessageEndpointOut */
        MessageEndpointOut: {
            id: string;
            url: string;
            description: string;
            uid: string | null;
            throttleRate: number | null;
            rateLimit: number | null;
            disabled: boolean;
            eventTypes: string[] | null;
            filterTypes: string[] | null;
            channels: string[] | null;
            metadata: {
                [key: string]: string;
            };
            version: number;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            /** @enum {string} */
            kind: "http" | "handler" | "pull";
            signatureSchemes: ("standard-webhooks" | "svix" | "x-webhook" | "ed25519")[];
            /** @description Waits between attempts, as ["5s", "5m"] or "5s,5m", or exponential backoff */
            retrySchedule: string[] | string | {
                /** Format: duration-text */
                first: string;
                /** @description 2 unless given */
                factor?: number;
                /** Format: duration-text */
                cap?: string;
                /** @description In all, the first included */
                attempts: number;
            } | null;
            timeout: string | null;
            maxConcurrency: number | null;
            ordered: boolean;
            pauseOnDeadLetter: boolean;
            /** @description Selects messages by their payload's fields */
            filter: {
                [key: string]: unknown;
            } | null;
            customerOwned: boolean;
            /** @description False while deliveries are held for proof of ownership */
            verified: boolean;
            paused: boolean;
            /** @enum {string|null} */
            disabledReason: "manual" | "failing" | "gone" | null;
            /** @enum {string} */
            breaker: "closed" | "open";
            /** Format: date-time */
            failingSince: string | null;
            /**
             * @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled
             * @enum {integer}
             */
            status: 0 | 1 | 2 | 3 | 4;
            /** @enum {string} */
            statusText: "success" | "pending" | "fail" | "sending" | "canceled";
            /** Format: date-time */
            nextAttempt: string | null;
            /** @enum {string} */
            state: "pending" | "succeeded" | "dead" | "cancelled";
            /**
             * @description Why it is dead or cancelled
             * @enum {string|null}
             */
            cause: "status" | "redirect" | "timeout" | "dns" | "connection" | "tls" | "guard" | "handler" | "expired" | "disabled" | "deleted" | "expunged" | "discarded" | null;
            deleted: boolean;
        };
        /** ListMessageEndpointOut */
        ListMessageEndpointOut: {
            data: components["schemas"]["MessageEndpointOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** DeadLetterOut */
        DeadLetterOut: {
            id: string;
            appId: string;
            appUid: string | null;
            appName: string;
            /** @enum {string} */
            appKind: "tenant" | "source" | "alerts";
            endpointId: string;
            endpointUid: string | null;
            /** @enum {string} */
            endpointKind: "http" | "handler" | "pull";
            url: string;
            /** @enum {string} */
            cause: "status" | "redirect" | "timeout" | "dns" | "connection" | "tls" | "guard" | "handler" | "expired" | "disabled" | "deleted" | "expunged" | "discarded";
            /**
             * @description Why a replay would skip it
             * @enum {string|null}
             */
            blocked: "disabled" | "deleted" | "expunged" | null;
            msgId: string;
            eventType: string;
            /** @description The message's event id, or its provider's id */
            eventId: string | null;
            /**
             * Format: date-time
             * @description The message's time
             */
            timestamp: string;
            /** Format: date-time */
            diedAt: string;
            /** @description 0 without an HTTP answer */
            responseStatusCode: number;
        };
        /** ListDeadLetterOut */
        ListDeadLetterOut: {
            data: components["schemas"]["DeadLetterOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** DeadLetterCountOut */
        DeadLetterCountOut: {
            count: number;
        };
        /** DeadLetterGroupOut */
        DeadLetterGroupOut: {
            appId: string;
            appUid: string | null;
            appName: string;
            /** @enum {string} */
            appKind: "tenant" | "source" | "alerts";
            endpointId: string;
            endpointUid: string | null;
            /** @enum {string} */
            endpointKind: "http" | "handler" | "pull";
            url: string;
            /** @enum {string} */
            cause: "status" | "redirect" | "timeout" | "dns" | "connection" | "tls" | "guard" | "handler" | "expired" | "disabled" | "deleted" | "expunged" | "discarded";
            /**
             * @description Why a replay would skip it
             * @enum {string|null}
             */
            blocked: "disabled" | "deleted" | "expunged" | null;
            count: number;
            /** Format: date-time */
            oldest: string;
            /** Format: date-time */
            newest: string;
        };
        /** DeadLetterGroupsOut */
        DeadLetterGroupsOut: {
            data: components["schemas"]["DeadLetterGroupOut"][];
            /** @description Dead letters in all groups, shown or not */
            total: number;
            /** @description False when smaller groups were left out */
            done: boolean;
        };
        /** DeadLetterFilter */
        DeadLetterFilter: {
            /** @description The id or uid of an application or, failing that, of a source */
            app?: string | null;
            /** @description The id or uid of a source */
            source?: string | null;
            /** @description An id, or with `app` or `source` a uid */
            endpoint?: string | null;
            /** @description With an id as `endpoint`: the deleted one, though another has its id now */
            endpointDeleted?: boolean | null;
            eventType?: string | null;
            /** @enum {string|null} */
            cause?: "status" | "redirect" | "timeout" | "dns" | "connection" | "tls" | "guard" | "handler" | "expired" | "disabled" | "deleted" | "expunged" | "discarded" | null;
            /**
             * Format: date-time
             * @description By the message's time, included
             */
            since?: string | null;
            /**
             * Format: date-time
             * @description By the message's time, not included
             */
            until?: string | null;
            /** @description Message ids, or with `app` or `source` event ids and providers' ids */
            messages?: string[] | null;
            /** @description Dead letters, as listed */
            ids?: string[] | null;
        };
        /** BackgroundTaskOut */
        BackgroundTaskOut: {
            id: string;
            /** @enum {string} */
            status: "running" | "finished" | "failed";
            /** @enum {string} */
            task: "endpoint.replay" | "endpoint.recover" | "endpoint.bulk-replay" | "application.stats" | "application.purge_content" | "event-type.aggregate" | "message.broadcast" | "sdk.generate";
            /** @description What exactly it does, such as `dead-letter.discard` */
            kind: string;
            progress: {
                done: number;
                total: number | null;
            };
            /** @description What it did. Empty while it runs */
            data: {
                [key: string]: unknown;
            };
            /** @description Why it failed */
            error: string | null;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
        };
        /** DeadLetterDiscardIn */
        DeadLetterDiscardIn: {
            /** @description The id or uid of an application or, failing that, of a source */
            app?: string | null;
            /** @description The id or uid of a source */
            source?: string | null;
            /** @description An id, or with `app` or `source` a uid */
            endpoint?: string | null;
            /** @description With an id as `endpoint`: the deleted one, though another has its id now */
            endpointDeleted?: boolean | null;
            eventType?: string | null;
            /** @enum {string|null} */
            cause?: "status" | "redirect" | "timeout" | "dns" | "connection" | "tls" | "guard" | "handler" | "expired" | "disabled" | "deleted" | "expunged" | "discarded" | null;
            /**
             * Format: date-time
             * @description By the message's time, included
             */
            since?: string | null;
            /**
             * Format: date-time
             * @description By the message's time, not included
             */
            until?: string | null;
            /** @description Message ids, or with `app` or `source` event ids and providers' ids */
            messages?: string[] | null;
            /** @description Dead letters, as listed */
            ids?: string[] | null;
            /** @description Required when there is no filter */
            all?: boolean | null;
        };
        /** ReplayIn */
        ReplayIn: {
            /** Format: date-time */
            since: string;
            /** Format: date-time */
            until?: string | null;
        };
        /** BulkReplayIn */
        BulkReplayIn: {
            /** Format: date-time */
            since: string;
            /** Format: date-time */
            until?: string | null;
            eventTypes?: string[] | null;
            channel?: string | null;
            tag?: string | null;
            /**
             * @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled
             * @enum {integer|null}
             */
            status?: 0 | 1 | 2 | 3 | 4 | null;
            /**
             * @description Of the latest attempt
             * @enum {integer|null}
             */
            statusCodeClass?: 0 | 100 | 200 | 300 | 400 | 500 | null;
        };
        /** ListBackgroundTaskOut */
        ListBackgroundTaskOut: {
            data: components["schemas"]["BackgroundTaskOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** AppUsageStatsIn */
        AppUsageStatsIn: {
            /** Format: date-time */
            since: string;
            /** Format: date-time */
            until: string;
            /** @description Ids or uids. All applications unless given */
            appIds?: string[] | null;
        };
        /** AppUsageStatsOut */
        AppUsageStatsOut: {
            id: string;
            /** @enum {string} */
            status: "running" | "finished" | "failed";
            /** @enum {string} */
            task: "endpoint.replay" | "endpoint.recover" | "endpoint.bulk-replay" | "application.stats" | "application.purge_content" | "event-type.aggregate" | "message.broadcast" | "sdk.generate";
            /** @description What exactly it does, such as `dead-letter.discard` */
            kind: string;
            progress: {
                done: number;
                total: number | null;
            };
            /** @description What it did. Empty while it runs */
            data: {
                [key: string]: unknown;
            };
            /** @description Why it failed */
            error: string | null;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
            unresolvedAppIds: string[];
        };
        /** EnvironmentOut */
        EnvironmentOut: {
            version: number;
            /** Format: date-time */
            createdAt: string;
            eventTypes: components["schemas"]["EventTypeOut"][];
            settings: {
                [key: string]: unknown;
            };
            connectors: {
                [key: string]: unknown;
            }[];
        };
        /** EnvironmentIn */
        EnvironmentIn: {
            eventTypes?: components["schemas"]["EventTypeIn"][] | null;
            /** @description Not used: settings come from flags and the environment */
            settings?: {
                [key: string]: unknown;
            } | null;
            /** @description Must be empty */
            connectors?: {
                [key: string]: unknown;
            }[] | null;
        };
        /** DestinationIn */
        DestinationIn: {
            /** @enum {string} */
            type: "pollingEndpoint";
            /** @enum {string|null} */
            status?: "enabled" | "disabled" | null;
            uid?: string | null;
            /** @description Names or patterns such as `invoice.*`. Null selects all */
            eventTypes?: string[] | null;
            channels?: string[] | null;
            metadata?: {
                [key: string]: string;
            } | null;
        };
        /** DestinationOut */
        DestinationOut: {
            id: string;
            /** @enum {string} */
            type: "pollingEndpoint";
            config: Record<string, never>;
            uid: string | null;
            /** @enum {string} */
            status: "enabled" | "disabled";
            currentIterator: string;
            batchSize: number;
            maxWaitSecs: number;
            eventTypes: string[];
            channels: string[];
            metadata: {
                [key: string]: string;
            };
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
        };
        /** PollingEndpointMessageOut */
        PollingEndpointMessageOut: {
            id: string;
            eventType: string;
            /** @description The body. One that is no JSON object is wrapped as `{raw}` or `{rawBase64}` */
            payload: {
                [key: string]: unknown;
            };
            /** Format: date-time */
            timestamp: string;
            eventId: string | null;
            channels: string[] | null;
            tags: string[] | null;
            /** Format: date-time */
            deliverAt: string | null;
            providerId?: string;
            contentType?: string;
            schemaVersion?: string;
            /** Format: date-time */
            occurredAt?: string;
            resource?: {
                id: string;
                version?: string | number | null;
            };
            reconciled?: boolean;
            example?: boolean;
            /** @description The body's `content-type` */
            headers: {
                [key: string]: string;
            };
            /** @description With `with_body`: the exact bytes, in base64 */
            body?: string;
            /** @description Acknowledges the answer only up to this message, and goes on after it */
            iterator: string;
        };
        /** PollingEndpointOut */
        PollingEndpointOut: {
            data: components["schemas"]["PollingEndpointMessageOut"][];
            iterator: string;
            /** @description Nothing more is waiting for now */
            done: boolean;
        };
        /** PollingEndpointConsumerSeekIn */
        PollingEndpointConsumerSeekIn: {
            /** Format: date-time */
            after: string;
        };
        /** PollingEndpointConsumerSeekOut */
        PollingEndpointConsumerSeekOut: {
            iterator: string;
        };
        /** OwnershipOut */
        OwnershipOut: {
            /** @description False while deliveries are held for proof of ownership */
            verified: boolean;
            lastChallenge: {
                /** Format: date-time */
                timestamp: string;
                /** @description Why it failed */
                detail: string;
            } | null;
            /** Format: date-time */
            nextChallengeAt: string | null;
            /**
             * Format: date-time
             * @description Set while a code that was sent can be pasted back
             */
            codeExpiresAt: string | null;
        };
        /** ChallengeOut */
        ChallengeOut: {
            passed: boolean;
            /** @description False while deliveries are held for proof of ownership */
            verified: boolean;
            /** @description What happened, in plain words */
            detail: string;
            /** @description 0 without an HTTP answer */
            responseStatusCode: number;
        };
        /** OwnershipCodeOut */
        OwnershipCodeOut: {
            /** @description The URL answered 2xx. The code is valid either way */
            delivered: boolean;
            /** @description What happened, in plain words */
            detail: string;
            /** @description 0 without an HTTP answer */
            responseStatusCode: number;
            /** Format: date-time */
            expiresAt: string;
        };
        /** OwnershipCodeIn */
        OwnershipCodeIn: {
            code: string;
        };
        /** EventExampleIn */
        EventExampleIn: {
            eventType: string;
            /** @description Which of the schema's `examples`: 0 unless given */
            exampleIndex?: number | null;
            /** @description The event type's oldest unless given */
            schemaVersion?: string | number | null;
            /** @description Send the example as `data` in the envelope, not as the payload */
            envelope?: boolean | null;
        };
        /** BulkExpungeContentsIn */
        BulkExpungeContentsIn: {
            /** @description Message ids or event ids */
            ids?: string[] | null;
        };
        /** BulkExpungeContentsOut */
        BulkExpungeContentsOut: {
            results: {
                [key: string]: "expunged" | "not-found";
            };
        };
        /** ProviderOut */
        ProviderOut: {
            name: string;
            displayName: string;
            /** @enum {string} */
            secret: "required" | "later" | "none";
            secretHint: string;
            /** @description How to set it up. Names stand in backticks */
            steps: string[];
            caveats: string[];
            /** @description Whether a test event can be signed with the source's secret */
            canSign: boolean;
            exampleType: string | null;
        };
        /** ProviderListOut */
        ProviderListOut: {
            data: components["schemas"]["ProviderOut"][];
        };
        /** IngestSourceOut */
        IngestSourceOut: {
            id: string;
            name: string;
            uid: string | null;
            /** @description The nearest of Svix's types. `provider` is exact */
            type: string;
            /** @description A provider's name, or a row of your own. It takes the place of `type` */
            provider: string | {
                [key: string]: unknown;
            };
            config: {
                [key: string]: string;
            };
            /** @description Seconds that a timestamp may be off */
            tolerance?: number | null;
            /** @description The sender's id for this endpoint, which Ed25519 signatures cover */
            endpointId?: string | null;
            /** @description A path in the body, `header:name`, or a template such as `{type}.{action}` */
            eventId?: string | string[] | null;
            /** @description A path in the body, `header:name`, or a template such as `{type}.{action}` */
            eventType?: string | string[] | null;
            /** @description Only the URL keeps strangers out */
            unsigned: boolean;
            /** @description Refuses a body that is no event envelope */
            envelope?: boolean | null;
            /** @description By event type or pattern, a JSON Schema that the payload must meet */
            schemas?: {
                [key: string]: {
                    [key: string]: unknown;
                };
            } | null;
            hasSecret: boolean;
            /** @description Null in lists, and for a token that may not see secrets */
            ingestUrl: string | null;
            /** @description The last part of `ingestUrl`, which the library's receiver takes too */
            ingestToken: string | null;
            /** @description What Notion's handshake brought, until a secret is set */
            verificationToken: string | null;
            metadata: {
                [key: string]: string;
            };
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            updatedAt: string;
        };
        /** ListIngestSourceOut */
        ListIngestSourceOut: {
            data: components["schemas"]["IngestSourceOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** IngestSourceIn */
        IngestSourceIn: {
            /** @description The uid unless given */
            name?: string;
            uid?: string | null;
            metadata?: {
                [key: string]: string;
            } | null;
            /** @description A provider's name, or a row of your own. It takes the place of `type` */
            provider?: string | {
                [key: string]: unknown;
            };
            /** @description Svix's name for the provider */
            type?: string;
            config?: {
                /** @description One secret, or several during a rotation, newest first */
                secret?: string | string[] | null;
                /** @description Meta's verify token */
                verifyToken?: string | null;
                /** @description One secret, or several during a rotation, newest first */
                publicKey?: string | string[] | null;
                /** @description Seconds that a timestamp may be off */
                tolerance?: number | null;
                /** @description The sender's id for this endpoint, which Ed25519 signatures cover */
                endpointId?: string | null;
                /** @description A path in the body, `header:name`, or a template such as `{type}.{action}` */
                eventId?: string | string[] | null;
                /** @description A path in the body, `header:name`, or a template such as `{type}.{action}` */
                eventType?: string | string[] | null;
                /** @description Checks no signature: only the URL keeps strangers out */
                unsigned?: boolean | null;
                /** @description Refuses a body that is no event envelope */
                envelope?: boolean | null;
                /** @description By event type or pattern, a JSON Schema that the payload must meet */
                schemas?: {
                    [key: string]: {
                        [key: string]: unknown;
                    };
                } | null;
            } | null;
            /** @description One secret, or several during a rotation, newest first */
            secret?: string | string[] | null;
            /** @description Meta's verify token */
            verifyToken?: string | null;
            /** @description Seconds that a timestamp may be off */
            tolerance?: number | null;
            /** @description The sender's id for this endpoint, which Ed25519 signatures cover */
            endpointId?: string | null;
            /** @description A path in the body, `header:name`, or a template such as `{type}.{action}` */
            eventId?: string | string[] | null;
            /** @description A path in the body, `header:name`, or a template such as `{type}.{action}` */
            eventType?: string | string[] | null;
            /** @description Checks no signature: only the URL keeps strangers out */
            unsigned?: boolean | null;
            /** @description Refuses a body that is no event envelope */
            envelope?: boolean | null;
            /** @description By event type or pattern, a JSON Schema that the payload must meet */
            schemas?: {
                [key: string]: {
                    [key: string]: unknown;
                };
            } | null;
            /** @description Keeps the id that the source had in another system */
            id?: string;
        };
        /** IngestSourcePatch */
        IngestSourcePatch: {
            /** @description The uid unless given */
            name?: string;
            uid?: string | null;
            metadata?: {
                [key: string]: string;
            } | null;
            /** @description A provider's name, or a row of your own. It takes the place of `type` */
            provider?: string | {
                [key: string]: unknown;
            };
            /** @description Svix's name for the provider */
            type?: string;
            config?: {
                /** @description One secret, or several during a rotation, newest first */
                secret?: string | string[] | null;
                /** @description Meta's verify token */
                verifyToken?: string | null;
                /** @description One secret, or several during a rotation, newest first */
                publicKey?: string | string[] | null;
                /** @description Seconds that a timestamp may be off */
                tolerance?: number | null;
                /** @description The sender's id for this endpoint, which Ed25519 signatures cover */
                endpointId?: string | null;
                /** @description A path in the body, `header:name`, or a template such as `{type}.{action}` */
                eventId?: string | string[] | null;
                /** @description A path in the body, `header:name`, or a template such as `{type}.{action}` */
                eventType?: string | string[] | null;
                /** @description Checks no signature: only the URL keeps strangers out */
                unsigned?: boolean | null;
                /** @description Refuses a body that is no event envelope */
                envelope?: boolean | null;
                /** @description By event type or pattern, a JSON Schema that the payload must meet */
                schemas?: {
                    [key: string]: {
                        [key: string]: unknown;
                    };
                } | null;
            } | null;
            /** @description One secret, or several during a rotation, newest first */
            secret?: string | string[] | null;
            /** @description Meta's verify token */
            verifyToken?: string | null;
            /** @description Seconds that a timestamp may be off */
            tolerance?: number | null;
            /** @description The sender's id for this endpoint, which Ed25519 signatures cover */
            endpointId?: string | null;
            /** @description A path in the body, `header:name`, or a template such as `{type}.{action}` */
            eventId?: string | string[] | null;
            /** @description A path in the body, `header:name`, or a template such as `{type}.{action}` */
            eventType?: string | string[] | null;
            /** @description Checks no signature: only the URL keeps strangers out */
            unsigned?: boolean | null;
            /** @description Refuses a body that is no event envelope */
            envelope?: boolean | null;
            /** @description By event type or pattern, a JSON Schema that the payload must meet */
            schemas?: {
                [key: string]: {
                    [key: string]: unknown;
                };
            } | null;
        };
        /** RotateTokenIn */
        RotateTokenIn: {
            /** @description How long older URLs still work: 48 hours unless given. Give 0 when one has leaked */
            gracePeriodSeconds?: number | null;
        };
        /** RotateTokenOut */
        RotateTokenOut: {
            /** @description Where the provider posts */
            ingestUrl: string;
            /** @description The last part of `ingestUrl`, which the library's receiver takes too */
            ingestToken: string;
        };
        /** IngestRejectionOut */
        IngestRejectionOut: {
            /** Format: date-time */
            timestamp: string;
            reason: string;
            /** @description What to fix */
            detail: string;
            /** @description What the sender was answered */
            status: number;
            bytes: number | null;
            userAgent: string | null;
        };
        /** IngestRejectionCount */
        IngestRejectionCount: {
            reason: string;
            count: number;
            /** Format: date-time */
            lastAt: string;
        };
        /** IngestRejectionsOut */
        IngestRejectionsOut: {
            /** @description A sample of up to 100, newest first */
            data: components["schemas"]["IngestRejectionOut"][];
            counts: components["schemas"]["IngestRejectionCount"][];
        };
        /** ReconciliationOut */
        ReconciliationOut: {
            name: string;
            /** Format: date-time */
            lastRunAt: string | null;
            lastError: string | null;
        };
        /** IngestSourceStats */
        IngestSourceStats: {
            /** @description Requests that were refused */
            rejected: number;
            /** @description Events that were acknowledged and not stored again */
            duplicates: number;
            /** @description Stored snapshots that a handler skipped for a newer one */
            superseded: number;
            /** @description Events that only reconciliation found */
            gaps: number;
            reconciliations: components["schemas"]["ReconciliationOut"][];
        };
        /** SignInIn */
        SignInIn: {
            token: string;
        };
        /** BoundApplicationOut */
        BoundApplicationOut: {
            id: string;
            uid: string | null;
            name: string;
            /** @enum {string} */
            kind: "tenant" | "source" | "alerts";
        };
        /** BrandOut */
        BrandOut: {
            name: string | null;
            color: string | null;
            /** @description A data: URL */
            logo: string | null;
        };
        /** SessionOut */
        SessionOut: {
            tokenId: string;
            name: string;
            /** @enum {string} */
            role: "admin" | "send" | "support" | "poll" | "metrics" | "portal";
            permissions: ("signed-in" | "admin" | "send" | "read" | "read-catalog" | "read-metrics" | "poll" | "view-secret" | "rotate-secret" | "manage-endpoint" | "create-attempts")[];
            /**
             * @description What the server hides from this caller in payloads and answers
             * @enum {string}
             */
            masking: "none" | "sensitive-fields" | "all-values";
            application: components["schemas"]["BoundApplicationOut"] | null;
            /** Format: date-time */
            expiresAt: string | null;
            version: string;
            publicUrl: string;
            brand: components["schemas"]["BrandOut"];
        };
        /** ResumedSessionOut */
        ResumedSessionOut: {
            session: components["schemas"]["SessionOut"] | null;
        };
        /** TokenOut */
        TokenOut: {
            id: string;
            name: string;
            /** @enum {string} */
            role: "admin" | "send" | "support" | "poll" | "metrics" | "portal";
            application: components["schemas"]["BoundApplicationOut"] | null;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt: string | null;
        };
        /** ListTokenOut */
        ListTokenOut: {
            data: components["schemas"]["TokenOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** TokenIn */
        TokenIn: {
            name: string;
            /** @enum {string} */
            role: "admin" | "send" | "support" | "poll" | "metrics";
            /** @description An application's id or uid */
            app?: string | null;
            /** @description A source's id or uid */
            source?: string | null;
            /** Format: date-time */
            expiresAt?: string | null;
        };
        /** NewTokenOut */
        NewTokenOut: {
            id: string;
            name: string;
            /** @enum {string} */
            role: "admin" | "send" | "support" | "poll" | "metrics" | "portal";
            application: components["schemas"]["BoundApplicationOut"] | null;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt: string | null;
            /** @description Shown only this once */
            token: string;
        };
        /** AuditActorOut */
        AuditActorOut: {
            /** @enum {string} */
            via: "token" | "dashboard" | "library";
            tokenId: string | null;
            name: string | null;
            /** @enum {string|null} */
            role: "admin" | "send" | "support" | "poll" | "metrics" | "portal" | null;
            sessionId: string | null;
            address: string | null;
        };
        /** AuditEntryOut */
        AuditEntryOut: {
            id: string;
            /** Format: date-time */
            timestamp: string;
            /** @enum {string} */
            kind: "reveal" | "rotation" | "replay" | "discard" | "expunge" | "deletion" | "change" | "token" | "sign-in";
            /** @description The operation's id in this file */
            action: string;
            actor: components["schemas"]["AuditActorOut"];
            application: components["schemas"]["BoundApplicationOut"] | null;
            /** @description What it was done to */
            target: {
                [key: string]: string;
            };
        };
        /** ListAuditEntryOut */
        ListAuditEntryOut: {
            data: components["schemas"]["AuditEntryOut"][];
            iterator: string | null;
            prevIterator: string | null;
            done: boolean;
        };
        /** AppPortalAccessIn */
        AppPortalAccessIn: {
            /** @description Seconds that the link lasts; 7 days unless given */
            expiry?: number | null;
            /** @description The same as the one capability ViewBase */
            readOnly?: boolean | null;
            application?: components["schemas"]["ApplicationIn"] | null;
            capabilities?: ("ViewBase" | "ViewEndpointSecret" | "ManageEndpointSecret" | "ManageTransformations" | "CreateAttempts" | "ManageEndpoint")[] | null;
            /** @description Accepted, and without effect */
            featureFlags?: string[] | null;
            /** @description Your name for the visitor: in the audit log, and for expire-all */
            sessionId?: string | null;
        };
        /** AppPortalAccessOut */
        AppPortalAccessOut: {
            url: string;
            token: string;
        };
        /** ApplicationTokenExpireIn */
        ApplicationTokenExpireIn: {
            /** @description Seconds from now; 0 unless given */
            expiry?: number | null;
            /** @description Only the links made for these */
            sessionIds?: string[] | null;
        };
        /** IngestSourceConsumerPortalAccessIn */
        IngestSourceConsumerPortalAccessIn: {
            /** @description Seconds that the link lasts; 7 days unless given */
            expiry?: number | null;
            /** @description The same as the one capability ViewBase */
            readOnly?: boolean | null;
        };
        /** OverviewPoint */
        OverviewPoint: {
            /**
             * Format: date-time
             * @description When the step begins
             */
            time: string;
            accepted: number;
            delivered: number;
            /** @description Failed attempts */
            failed: number;
            /** @description Deliveries that became dead letters */
            dead: number;
            /** @description Requests that a source refused for their signature or timestamp */
            rejected: number;
            /** @description Of an attempt */
            durationAvgMs: number | null;
            durationMaxMs: number | null;
            /** @description From when an attempt was due until it began */
            delayAvgMs: number | null;
            /** @description The most pending deliveries seen in the step */
            backlog: number;
            backlogAgeMs: number;
        };
        /** OverviewCounts */
        OverviewCounts: {
            accepted: number;
            delivered: number;
            /** @description Failed attempts */
            failed: number;
            /** @description Deliveries that became dead letters */
            dead: number;
            /** @description Requests that a source refused for their signature or timestamp */
            rejected: number;
            /** @description Of an attempt */
            durationAvgMs: number | null;
            durationMaxMs: number | null;
            /** @description From when an attempt was due until it began */
            delayAvgMs: number | null;
        };
        /** BacklogOut */
        BacklogOut: {
            /** @description Pending deliveries */
            size: number;
            /** @description How long the oldest has been owed */
            ageMs: number;
            /** @description Too many to count at once: both are from the latest sample, or lower bounds */
            capped: boolean;
        };
        /** OverviewOut */
        OverviewOut: {
            range: string;
            stepMs: number;
            points: components["schemas"]["OverviewPoint"][];
            totals: components["schemas"]["OverviewCounts"];
            backlog: components["schemas"]["BacklogOut"];
        };
        /** AppRef */
        AppRef: {
            id: string;
            uid: string | null;
            name: string;
            /** @enum {string} */
            kind: "tenant" | "source" | "alerts";
        };
        /** TroubledEndpoint */
        TroubledEndpoint: {
            app: components["schemas"]["AppRef"];
            endpoint: components["schemas"]["EndpointOut"];
            /** @enum {string} */
            reason: "disabled" | "breaker_open" | "failing" | "unverified" | "paused";
        };
        /** TroubledSource */
        TroubledSource: {
            source: components["schemas"]["AppRef"];
            /** @description In the last hour */
            rejected: number;
        };
        /** AttentionOut */
        AttentionOut: {
            endpoints: components["schemas"]["TroubledEndpoint"][];
            sources: components["schemas"]["TroubledSource"][];
            /** @description False when there are more */
            done: boolean;
        };
        /** DeliveryCounts */
        DeliveryCounts: {
            pending: number;
            succeeded: number;
            dead: number;
            cancelled: number;
        };
        /** MessageSummaryOut */
        MessageSummaryOut: {
            id: string;
            eventType: string;
            /** @description The body. One that is no JSON object is wrapped as `{raw}` or `{rawBase64}` */
            payload: {
                [key: string]: unknown;
            };
            /** Format: date-time */
            timestamp: string;
            eventId: string | null;
            channels: string[] | null;
            tags: string[] | null;
            /** Format: date-time */
            deliverAt: string | null;
            providerId?: string;
            contentType?: string;
            schemaVersion?: string;
            /** Format: date-time */
            occurredAt?: string;
            resource?: {
                id: string;
                version?: string | number | null;
            };
            reconciled?: boolean;
            example?: boolean;
            app: components["schemas"]["AppRef"];
            /**
             * @description The first of these that one of its deliveries is in; `unrouted` without any
             * @enum {string}
             */
            state: "dead" | "pending" | "succeeded" | "cancelled" | "unrouted";
            deliveries: components["schemas"]["DeliveryCounts"];
        };
        /** SearchHit */
        SearchHit: {
            /** @enum {string} */
            kind: "message" | "attempt" | "rejection" | "endpoint" | "application";
            app: components["schemas"]["AppRef"];
            message?: components["schemas"]["MessageSummaryOut"];
            attempt?: components["schemas"]["MessageAttemptOut"];
            endpoint?: components["schemas"]["EndpointOut"];
            rejection?: components["schemas"]["OutboxRejectionOut"];
        };
        /** SearchOut */
        SearchOut: {
            data: components["schemas"]["SearchHit"][];
            /** @description False when more applications have a message with this id */
            done: boolean;
        };
        /** MessageFeedOut */
        MessageFeedOut: {
            data: components["schemas"]["MessageSummaryOut"][];
            iterator: string | null;
            /** @description While false there may be more, even after a short or empty page */
            done: boolean;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    "application.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
                exclude_apps_with_no_endpoints?: boolean;
                exclude_apps_with_disabled_endpoints?: boolean;
                /** @description Part of a name, uid or id */
                search?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListApplicationOut"];
                };
            };
        };
    };
    "application.create": {
        parameters: {
            query?: {
                get_if_exists?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ApplicationIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApplicationOut"];
                };
            };
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApplicationOut"];
                };
            };
        };
    };
    "application.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApplicationOut"];
                };
            };
        };
    };
    "application.upsert": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ApplicationIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApplicationOut"];
                };
            };
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApplicationOut"];
                };
            };
        };
    };
    "application.delete": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "application.patch": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ApplicationPatch"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApplicationOut"];
                };
            };
        };
    };
    "endpoint.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
            };
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListEndpointOut"];
                };
            };
        };
    };
    "endpoint.create": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointIn"];
            };
        };
        responses: {
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "endpoint.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "endpoint.upsert": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "endpoint.delete": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "endpoint.patch": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointPatch"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "endpoint.pause": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "endpoint.resume": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "endpoint.getSecret": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointSecretOut"];
                };
            };
        };
    };
    "endpoint.rotateSecret": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointSecretRotateIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointSecretOut"];
                };
            };
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "endpoint.getHeaders": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointHeadersOut"];
                };
            };
        };
    };
    "endpoint.setHeaders": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointHeadersIn"];
            };
        };
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "endpoint.patchHeaders": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointHeadersPatchIn"];
            };
        };
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "endpoint.getStats": {
        parameters: {
            query?: {
                since?: string | null;
                until?: string | null;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointStats"];
                };
            };
        };
    };
    "endpoint.getAttemptStats": {
        parameters: {
            query?: {
                since?: string | null;
                until?: string | null;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointAttemptStats"];
                };
            };
        };
    };
    "eventType.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
                include_archived?: boolean;
                with_content?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListEventTypeOut"];
                };
            };
        };
    };
    "eventType.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EventTypeIn"];
            };
        };
        responses: {
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventTypeOut"];
                };
            };
        };
    };
    "eventType.importOpenapi": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EventTypeImportOpenApiIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventTypeImportOpenApiOut"];
                };
            };
        };
    };
    "eventType.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventTypeOut"];
                };
            };
        };
    };
    "eventType.upsert": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EventTypeUpsertIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventTypeOut"];
                };
            };
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventTypeOut"];
                };
            };
        };
    };
    "eventType.delete": {
        parameters: {
            query?: {
                expunge?: boolean;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "eventType.patch": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EventTypePatch"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventTypeOut"];
                };
            };
        };
    };
    "message.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
            };
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageOut"];
                };
            };
        };
    };
    "message.create": {
        parameters: {
            query?: {
                with_content?: boolean;
            };
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MessageIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageOut"];
                };
            };
        };
    };
    "message.createBatch": {
        parameters: {
            query?: {
                with_content?: boolean;
            };
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MessageBatchIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageBatchOut"];
                };
            };
        };
    };
    "message.precheck": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MessagePrecheckIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessagePrecheckOut"];
                };
            };
        };
    };
    "message.listRejections": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
            };
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListOutboxRejectionOut"];
                };
            };
        };
    };
    "message.get": {
        parameters: {
            query?: {
                with_content?: boolean;
            };
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageOut"];
                };
            };
        };
    };
    "message.getContent": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
        };
    };
    "message.expungeContent": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "messageAttempt.listByEndpoint": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
                /** @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled */
                status?: 0 | 1 | 2 | 3 | 4 | null;
                expanded_statuses?: boolean;
                status_code_class?: 0 | 100 | 200 | 300 | 400 | 500 | null;
                with_msg?: boolean;
                endpoint_id?: string | null;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageAttemptOut"];
                };
            };
        };
    };
    "messageAttempt.listByMsg": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
                /** @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled */
                status?: 0 | 1 | 2 | 3 | 4 | null;
                expanded_statuses?: boolean;
                status_code_class?: 0 | 100 | 200 | 300 | 400 | 500 | null;
                with_msg?: boolean;
                endpoint_id?: string | null;
            };
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageAttemptOut"];
                };
            };
        };
    };
    "messageAttempt.listAttemptedMessages": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
                /** @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled */
                status?: 0 | 1 | 2 | 3 | 4 | null;
                expanded_statuses?: boolean;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListEndpointMessageOut"];
                };
            };
        };
    };
    "messageAttempt.listAttemptedDestinations": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
            };
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageEndpointOut"];
                };
            };
        };
    };
    "messageAttempt.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
                attempt: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageAttemptOut"];
                };
            };
        };
    };
    "messageAttempt.resend": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never>;
                };
            };
        };
    };
    "deadLetter.list": {
        parameters: {
            query?: {
                /** @description The id or uid of an application or, failing that, of a source */
                app?: string | null;
                /** @description The id or uid of a source */
                source?: string | null;
                /** @description An id, or with `app` or `source` a uid */
                endpoint?: string | null;
                /** @description With an id as `endpoint`: the deleted one, though another has its id now */
                endpoint_deleted?: boolean | null;
                event_type?: string | null;
                cause?: "status" | "redirect" | "timeout" | "dns" | "connection" | "tls" | "guard" | "handler" | "expired" | "disabled" | "deleted" | "expunged" | "discarded" | null;
                /** @description By the message's time, included */
                since?: string | null;
                /** @description By the message's time, not included */
                until?: string | null;
                /** @description Message ids, or with `app` or `source` event ids and providers' ids */
                messages?: string[] | null;
                /** @description Dead letters, as listed */
                ids?: string[] | null;
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListDeadLetterOut"];
                };
            };
        };
    };
    "deadLetter.count": {
        parameters: {
            query?: {
                /** @description The id or uid of an application or, failing that, of a source */
                app?: string | null;
                /** @description The id or uid of a source */
                source?: string | null;
                /** @description An id, or with `app` or `source` a uid */
                endpoint?: string | null;
                /** @description With an id as `endpoint`: the deleted one, though another has its id now */
                endpoint_deleted?: boolean | null;
                event_type?: string | null;
                cause?: "status" | "redirect" | "timeout" | "dns" | "connection" | "tls" | "guard" | "handler" | "expired" | "disabled" | "deleted" | "expunged" | "discarded" | null;
                /** @description By the message's time, included */
                since?: string | null;
                /** @description By the message's time, not included */
                until?: string | null;
                /** @description Message ids, or with `app` or `source` event ids and providers' ids */
                messages?: string[] | null;
                /** @description Dead letters, as listed */
                ids?: string[] | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeadLetterCountOut"];
                };
            };
        };
    };
    "deadLetter.groups": {
        parameters: {
            query?: {
                /** @description The id or uid of an application or, failing that, of a source */
                app?: string | null;
                /** @description The id or uid of a source */
                source?: string | null;
                /** @description An id, or with `app` or `source` a uid */
                endpoint?: string | null;
                /** @description With an id as `endpoint`: the deleted one, though another has its id now */
                endpoint_deleted?: boolean | null;
                event_type?: string | null;
                cause?: "status" | "redirect" | "timeout" | "dns" | "connection" | "tls" | "guard" | "handler" | "expired" | "disabled" | "deleted" | "expunged" | "discarded" | null;
                /** @description By the message's time, included */
                since?: string | null;
                /** @description By the message's time, not included */
                until?: string | null;
                /** @description Message ids, or with `app` or `source` event ids and providers' ids */
                messages?: string[] | null;
                /** @description Dead letters, as listed */
                ids?: string[] | null;
                /** @description 50 unless given */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeadLetterGroupsOut"];
                };
            };
        };
    };
    "deadLetter.replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeadLetterFilter"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "deadLetter.discard": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeadLetterDiscardIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "endpoint.recover": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReplayIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "endpoint.replayMissing": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReplayIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "endpoint.bulkReplay": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["BulkReplayIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "ingest.endpoint.recover": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReplayIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "ingest.endpoint.replayMissing": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReplayIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "ingest.endpoint.bulkReplay": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["BulkReplayIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "backgroundTask.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
                status?: "running" | "finished" | "failed" | null;
                task?: "endpoint.replay" | "endpoint.recover" | "endpoint.bulk-replay" | "application.stats" | "application.purge_content" | "event-type.aggregate" | "message.broadcast" | "sdk.generate" | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListBackgroundTaskOut"];
                };
            };
        };
    };
    "backgroundTask.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                task: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "statistics.aggregateAppStats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AppUsageStatsIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AppUsageStatsOut"];
                };
            };
        };
    };
    "statistics.aggregateEventTypes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "environment.export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EnvironmentOut"];
                };
            };
        };
    };
    "environment.import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EnvironmentIn"];
            };
        };
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "operationalWebhook.endpoint.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListEndpointOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointIn"];
            };
        };
        responses: {
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.upsert": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.delete": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "operationalWebhook.endpoint.patch": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointPatch"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.pause": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.resume": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.getSecret": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointSecretOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.rotateSecret": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointSecretRotateIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointSecretOut"];
                };
            };
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "operationalWebhook.endpoint.getHeaders": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointHeadersOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.setHeaders": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointHeadersIn"];
            };
        };
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "operationalWebhook.endpoint.patchHeaders": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointHeadersPatchIn"];
            };
        };
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "operationalWebhook.endpoint.getStats": {
        parameters: {
            query?: {
                since?: string | null;
                until?: string | null;
            };
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointStats"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.getAttemptStats": {
        parameters: {
            query?: {
                since?: string | null;
                until?: string | null;
            };
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointAttemptStats"];
                };
            };
        };
    };
    "operationalWebhook.message.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageOut"];
                };
            };
        };
    };
    "operationalWebhook.message.get": {
        parameters: {
            query?: {
                with_content?: boolean;
            };
            header?: never;
            path: {
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageOut"];
                };
            };
        };
    };
    "operationalWebhook.message.getContent": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
        };
    };
    "operationalWebhook.messageAttempt.listByEndpoint": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
                /** @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled */
                status?: 0 | 1 | 2 | 3 | 4 | null;
                expanded_statuses?: boolean;
                status_code_class?: 0 | 100 | 200 | 300 | 400 | 500 | null;
                with_msg?: boolean;
                endpoint_id?: string | null;
            };
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageAttemptOut"];
                };
            };
        };
    };
    "operationalWebhook.messageAttempt.listByMsg": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
                /** @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled */
                status?: 0 | 1 | 2 | 3 | 4 | null;
                expanded_statuses?: boolean;
                status_code_class?: 0 | 100 | 200 | 300 | 400 | 500 | null;
                with_msg?: boolean;
                endpoint_id?: string | null;
            };
            header?: never;
            path: {
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageAttemptOut"];
                };
            };
        };
    };
    "operationalWebhook.messageAttempt.listAttemptedMessages": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
                /** @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled */
                status?: 0 | 1 | 2 | 3 | 4 | null;
                expanded_statuses?: boolean;
            };
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListEndpointMessageOut"];
                };
            };
        };
    };
    "operationalWebhook.messageAttempt.listAttemptedDestinations": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
            };
            header?: never;
            path: {
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageEndpointOut"];
                };
            };
        };
    };
    "operationalWebhook.messageAttempt.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                message: string;
                attempt: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageAttemptOut"];
                };
            };
        };
    };
    "operationalWebhook.messageAttempt.resend": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                message: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never>;
                };
            };
        };
    };
    "destination.create": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DestinationIn"];
            };
        };
        responses: {
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DestinationOut"];
                };
            };
        };
    };
    "message.poller.poll": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description The last answer's `iterator`. Passing it acknowledges that answer */
                iterator?: string | null;
                /** @description How long to wait for a message: seconds, or a duration such as `20s`. At most a minute */
                wait?: number | string | null;
                with_body?: boolean;
                event_type?: string | null;
                channel?: string | null;
                /** @description Where to start when there is no `iterator` */
                after?: string | null;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PollingEndpointOut"];
                };
            };
        };
    };
    "message.poller.consumerPoll": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description The last answer's `iterator`. Passing it acknowledges that answer */
                iterator?: string | null;
                /** @description How long to wait for a message: seconds, or a duration such as `20s`. At most a minute */
                wait?: number | string | null;
                with_body?: boolean;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
                consumer: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PollingEndpointOut"];
                };
            };
        };
    };
    "message.poller.consumerSeek": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
                consumer: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PollingEndpointConsumerSeekIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PollingEndpointConsumerSeekOut"];
                };
            };
        };
    };
    "ingest.message.poller.poll": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description The last answer's `iterator`. Passing it acknowledges that answer */
                iterator?: string | null;
                /** @description How long to wait for a message: seconds, or a duration such as `20s`. At most a minute */
                wait?: number | string | null;
                with_body?: boolean;
                event_type?: string | null;
                channel?: string | null;
                /** @description Where to start when there is no `iterator` */
                after?: string | null;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PollingEndpointOut"];
                };
            };
        };
    };
    "ingest.message.poller.consumerPoll": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description The last answer's `iterator`. Passing it acknowledges that answer */
                iterator?: string | null;
                /** @description How long to wait for a message: seconds, or a duration such as `20s`. At most a minute */
                wait?: number | string | null;
                with_body?: boolean;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
                consumer: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PollingEndpointOut"];
                };
            };
        };
    };
    "ingest.message.poller.consumerSeek": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
                consumer: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PollingEndpointConsumerSeekIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PollingEndpointConsumerSeekOut"];
                };
            };
        };
    };
    "operationalWebhook.message.poller.poll": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description The last answer's `iterator`. Passing it acknowledges that answer */
                iterator?: string | null;
                /** @description How long to wait for a message: seconds, or a duration such as `20s`. At most a minute */
                wait?: number | string | null;
                with_body?: boolean;
                event_type?: string | null;
                channel?: string | null;
                /** @description Where to start when there is no `iterator` */
                after?: string | null;
            };
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PollingEndpointOut"];
                };
            };
        };
    };
    "operationalWebhook.message.poller.consumerPoll": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description The last answer's `iterator`. Passing it acknowledges that answer */
                iterator?: string | null;
                /** @description How long to wait for a message: seconds, or a duration such as `20s`. At most a minute */
                wait?: number | string | null;
                with_body?: boolean;
            };
            header?: never;
            path: {
                endpoint: string;
                consumer: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PollingEndpointOut"];
                };
            };
        };
    };
    "operationalWebhook.message.poller.consumerSeek": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
                consumer: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PollingEndpointConsumerSeekIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PollingEndpointConsumerSeekOut"];
                };
            };
        };
    };
    "endpoint.getOwnership": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnershipOut"];
                };
            };
        };
    };
    "endpoint.challenge": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChallengeOut"];
                };
            };
        };
    };
    "endpoint.sendCode": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnershipCodeOut"];
                };
            };
        };
    };
    "endpoint.confirmCode": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["OwnershipCodeIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnershipOut"];
                };
            };
        };
    };
    "endpoint.sendExample": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EventExampleIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageOut"];
                };
            };
        };
    };
    "ingest.endpoint.getOwnership": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnershipOut"];
                };
            };
        };
    };
    "ingest.endpoint.challenge": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChallengeOut"];
                };
            };
        };
    };
    "ingest.endpoint.sendCode": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnershipCodeOut"];
                };
            };
        };
    };
    "ingest.endpoint.confirmCode": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["OwnershipCodeIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnershipOut"];
                };
            };
        };
    };
    "ingest.endpoint.sendExample": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EventExampleIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.getOwnership": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnershipOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.challenge": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChallengeOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.sendCode": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnershipCodeOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.confirmCode": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["OwnershipCodeIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnershipOut"];
                };
            };
        };
    };
    "operationalWebhook.endpoint.sendExample": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EventExampleIn"];
            };
        };
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageOut"];
                };
            };
        };
    };
    "message.bulkExpungeContent": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["BulkExpungeContentsIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BulkExpungeContentsOut"];
                };
            };
        };
    };
    "message.expungeAllContents": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "messageAttempt.expungeContent": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
                attempt: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "ingest.message.getContent": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
        };
    };
    "ingest.message.expungeContent": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "ingest.message.bulkExpungeContent": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["BulkExpungeContentsIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BulkExpungeContentsOut"];
                };
            };
        };
    };
    "ingest.message.expungeAllContents": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackgroundTaskOut"];
                };
            };
        };
    };
    "ingest.messageAttempt.expungeContent": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
                attempt: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "ingest.provider.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProviderListOut"];
                };
            };
        };
    };
    "ingest.source.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
                /** @description Part of a name, uid or id */
                search?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListIngestSourceOut"];
                };
            };
        };
    };
    "ingest.source.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["IngestSourceIn"];
            };
        };
        responses: {
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IngestSourceOut"];
                };
            };
        };
    };
    "ingest.source.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IngestSourceOut"];
                };
            };
        };
    };
    "ingest.source.upsert": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["IngestSourceIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IngestSourceOut"];
                };
            };
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IngestSourceOut"];
                };
            };
        };
    };
    "ingest.source.delete": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "ingest.source.patch": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["IngestSourcePatch"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IngestSourceOut"];
                };
            };
        };
    };
    "ingest.source.rotateToken": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RotateTokenIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RotateTokenOut"];
                };
            };
        };
    };
    "ingest.source.listRejections": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IngestRejectionsOut"];
                };
            };
        };
    };
    "ingest.source.getStats": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IngestSourceStats"];
                };
            };
        };
    };
    "ingest.source.listUnhandled": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                with_content?: boolean;
            };
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageOut"];
                };
            };
        };
    };
    "ingest.receiveByGet": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                token: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
        };
    };
    "ingest.receiveByPut": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                token: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
        };
    };
    "ingest.receive": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                token: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
        };
    };
    "ingest.endpoint.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
            };
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListEndpointOut"];
                };
            };
        };
    };
    "ingest.endpoint.create": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointIn"];
            };
        };
        responses: {
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "ingest.endpoint.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "ingest.endpoint.upsert": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "ingest.endpoint.delete": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "ingest.endpoint.patch": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointPatch"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "ingest.endpoint.pause": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "ingest.endpoint.resume": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    "ingest.endpoint.getSecret": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointSecretOut"];
                };
            };
        };
    };
    "ingest.endpoint.rotateSecret": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointSecretRotateIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointSecretOut"];
                };
            };
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "ingest.endpoint.getHeaders": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointHeadersOut"];
                };
            };
        };
    };
    "ingest.endpoint.setHeaders": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointHeadersIn"];
            };
        };
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "ingest.endpoint.patchHeaders": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EndpointHeadersPatchIn"];
            };
        };
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "ingest.endpoint.getStats": {
        parameters: {
            query?: {
                since?: string | null;
                until?: string | null;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointStats"];
                };
            };
        };
    };
    "ingest.endpoint.getAttemptStats": {
        parameters: {
            query?: {
                since?: string | null;
                until?: string | null;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointAttemptStats"];
                };
            };
        };
    };
    "ingest.message.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
            };
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageOut"];
                };
            };
        };
    };
    "ingest.message.get": {
        parameters: {
            query?: {
                with_content?: boolean;
            };
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageOut"];
                };
            };
        };
    };
    "ingest.messageAttempt.listByEndpoint": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
                /** @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled */
                status?: 0 | 1 | 2 | 3 | 4 | null;
                expanded_statuses?: boolean;
                status_code_class?: 0 | 100 | 200 | 300 | 400 | 500 | null;
                with_msg?: boolean;
                endpoint_id?: string | null;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageAttemptOut"];
                };
            };
        };
    };
    "ingest.messageAttempt.listByMsg": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
                /** @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled */
                status?: 0 | 1 | 2 | 3 | 4 | null;
                expanded_statuses?: boolean;
                status_code_class?: 0 | 100 | 200 | 300 | 400 | 500 | null;
                with_msg?: boolean;
                endpoint_id?: string | null;
            };
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageAttemptOut"];
                };
            };
        };
    };
    "ingest.messageAttempt.listAttemptedMessages": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                channel?: string | null;
                tag?: string | null;
                event_types?: string[] | null;
                before?: string | null;
                /** @description Alone, it starts at the page nearest that date, and `iterator` leads to newer ones */
                after?: string | null;
                with_content?: boolean;
                /** @description 0 success, 1 pending, 2 fail, 3 sending, 4 canceled */
                status?: 0 | 1 | 2 | 3 | 4 | null;
                expanded_statuses?: boolean;
            };
            header?: never;
            path: {
                app: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListEndpointMessageOut"];
                };
            };
        };
    };
    "ingest.messageAttempt.listAttemptedDestinations": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
            };
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListMessageEndpointOut"];
                };
            };
        };
    };
    "ingest.messageAttempt.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
                attempt: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageAttemptOut"];
                };
            };
        };
    };
    "ingest.messageAttempt.resend": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
                endpoint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never>;
                };
            };
        };
    };
    "session.resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ResumedSessionOut"];
                };
            };
        };
    };
    "session.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SignInIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SessionOut"];
                };
            };
        };
    };
    "session.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "session.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SessionOut"];
                };
            };
        };
    };
    "token.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListTokenOut"];
                };
            };
        };
    };
    "token.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TokenIn"];
            };
        };
        responses: {
            /** @description Done */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewTokenOut"];
                };
            };
        };
    };
    "token.revoke": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "audit.list": {
        parameters: {
            query?: {
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                order?: "ascending" | "descending";
                since?: string | null;
                until?: string | null;
                /** @description An application's id or uid */
                app?: string | null;
                /** @description A source's id or uid */
                source?: string | null;
                kind?: "reveal" | "rotation" | "replay" | "discard" | "expunge" | "deletion" | "change" | "token" | "sign-in" | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListAuditEntryOut"];
                };
            };
        };
    };
    "authentication.appPortalAccess": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AppPortalAccessIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AppPortalAccessOut"];
                };
            };
        };
    };
    "authentication.dashboardAccess": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AppPortalAccessOut"];
                };
            };
        };
    };
    "authentication.logout": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "authentication.expireAll": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ApplicationTokenExpireIn"];
            };
        };
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "ingest.authentication.expireAll": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ApplicationTokenExpireIn"];
            };
        };
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "ingest.authentication.consumerPortalAccess": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["IngestSourceConsumerPortalAccessIn"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AppPortalAccessOut"];
                };
            };
        };
    };
    "message.reveal": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
        };
    };
    "ingest.message.reveal": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                app: string;
                message: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
        };
    };
    "insight.overview": {
        parameters: {
            query?: {
                /** @description An application's id or uid, or a source's id */
                app?: string | null;
                /** @description A source's id or uid */
                source?: string | null;
                /** @description An endpoint's id or, with `app` or `source`, its uid */
                endpoint?: string | null;
                /** @description 24h unless given */
                range?: "1h" | "6h" | "24h" | "7d" | "30d" | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OverviewOut"];
                };
            };
        };
    };
    "insight.attention": {
        parameters: {
            query?: {
                /** @description An application's id or uid, or a source's id */
                app?: string | null;
                /** @description A source's id or uid */
                source?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AttentionOut"];
                };
            };
        };
    };
    "insight.search": {
        parameters: {
            query: {
                /** @description A message's id, `eventId` or provider's id; an application, source, endpoint or attempt */
                id: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SearchOut"];
                };
            };
        };
    };
    "insight.messages": {
        parameters: {
            query?: {
                /** @description An application's id or uid, or a source's id */
                app?: string | null;
                /** @description A source's id or uid */
                source?: string | null;
                /** @description An endpoint's id or, with `app` or `source`, its uid */
                endpoint?: string | null;
                /** @description 50 unless given */
                limit?: number;
                /** @description A page's `iterator` or `prevIterator` */
                iterator?: string | null;
                since?: string | null;
                until?: string | null;
                kind?: "tenant" | "source" | null;
                event_types?: string[] | null;
                /** @description Messages with at least one delivery in this state */
                state?: "dead" | "pending" | "succeeded" | "cancelled" | "unrouted" | null;
                with_content?: boolean;
                /** @description Oldest first, from `iterator`, `since` or now, staying a second behind the present */
                tail?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageFeedOut"];
                };
            };
        };
    };
    "health.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "health.ready": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "metrics.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    "openapi.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
}
