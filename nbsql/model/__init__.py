"""A model's life: inferring its schema, fitting it, storing it and predicting with it."""
