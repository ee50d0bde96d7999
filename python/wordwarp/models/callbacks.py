from typing import Any


class CallbackAny2Vec:
    """Override any of these. In each, `model.wv` and `model.save` give the model as it stands."""

    def on_train_begin(self, model: Any) -> None:
        pass

    def on_epoch_begin(self, model: Any) -> None:
        pass

    def on_epoch_end(self, model: Any) -> None:
        pass

    def on_train_end(self, model: Any) -> None:
        pass
