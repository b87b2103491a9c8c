"""Small networks of well-known architectures, for export.py."""

# mypy: disable-error-code="import-not-found, import-untyped"

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision import models
from torchvision.models.efficientnet import FusedMBConvConfig, MBConvConfig
from torchvision.models.googlenet import Inception
from torchvision.models.segmentation.deeplabv3 import ASPP
from torchvision.models.squeezenet import Fire
from torchvision.ops import Conv2dNormActivation, SqueezeExcitation


def efficientnet() -> nn.Module:
    stages = [
        FusedMBConvConfig(2, 3, 1, 8, 8, 1),
        MBConvConfig(4, 3, 2, 8, 16, 2),
        MBConvConfig(4, 5, 2, 16, 24, 2),
    ]
    return models.EfficientNet(stages, dropout=0.1, num_classes=10, last_channel=32)


def squeezenet() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(3, 16, 3, 2),
        nn.ReLU(),
        nn.MaxPool2d(3, 2, ceil_mode=True),
        Fire(16, 4, 8, 8),
        Fire(16, 8, 12, 12),
        nn.MaxPool2d(3, 2, ceil_mode=True),
        Fire(24, 8, 16, 16),
        nn.Conv2d(32, 10, 1),
        nn.ReLU(),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
    )


def googlenet() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(3, 16, 7, 2, 3),
        nn.ReLU(),
        nn.MaxPool2d(3, 2, ceil_mode=True),
        nn.LocalResponseNorm(5, alpha=0.1),
        Inception(16, 8, 8, 12, 4, 6, 6),
        Inception(32, 12, 8, 16, 4, 6, 6),
        nn.AvgPool2d(5, 3),
        nn.Flatten(),
        nn.Linear(160, 10),
    )


class DeepLab(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(3, 8, 3, 2, 1),
            nn.BatchNorm2d(8),
            nn.Hardswish(),
            nn.Conv2d(8, 16, 3, 2, 1),
            nn.BatchNorm2d(16),
            nn.ReLU6(),
            ASPP(16, [2, 4, 6], 12),
            nn.Conv2d(12, 5, 1),
        )

    def forward(self, image: Tensor) -> Tensor:
        scores = functional.interpolate(self.layers(image), image.shape[2:], mode="bilinear")
        return scores.softmax(1)


class GptBlock(nn.Module):
    """With rotary positions, heads that share their keys, and a gated feed-forward layer."""

    def __init__(self) -> None:
        super().__init__()
        self.norms = nn.ModuleList([nn.LayerNorm(32), nn.LayerNorm(32)])
        self.project, self.join = nn.Linear(32, 64), nn.Linear(32, 32)
        self.widen, self.narrow = nn.Linear(32, 96), nn.Linear(48, 32)

    def forward(self, tokens: Tensor) -> Tensor:
        angles = torch.outer(torch.arange(10.0), 100 ** -(torch.arange(8) % 4 / 4))

        def rotated(heads: Tensor) -> Tensor:
            first, second = heads.chunk(2, -1)
            return heads * angles.cos() + torch.cat([-second, first], -1) * angles.sin()

        heads = self.project(self.norms[0](tokens)).unflatten(2, (8, 8)).transpose(1, 2)
        queries, keys, values = heads.split([4, 2, 2], 1)
        mixed = functional.scaled_dot_product_attention(
            rotated(queries),
            rotated(keys).repeat_interleave(2, 1),
            values.repeat_interleave(2, 1),
            is_causal=True,
        )
        tokens = tokens + self.join(mixed.transpose(1, 2).flatten(2))
        gate, signal = self.widen(self.norms[1](tokens)).chunk(2, -1)
        return tokens + self.narrow(functional.gelu(gate, approximate="tanh") * signal)


class Speech(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.front = nn.Sequential(nn.Conv1d(12, 32, 5, 2, 2), nn.BatchNorm1d(32), nn.GLU(1))
        self.lstm = nn.LSTM(16, 12, batch_first=True, bidirectional=True)
        self.gru = nn.GRU(24, 16, batch_first=True)
        self.letters = nn.Linear(16, 29)

    def forward(self, spectra: Tensor) -> Tensor:
        frames = self.lstm(self.front(spectra).transpose(1, 2))[0]
        return self.letters(self.gru(frames)[0]).log_softmax(-1)


class StyleGenerator(nn.Module):
    """A style scales and shifts the normalised channels at each resolution."""

    def __init__(self) -> None:
        super().__init__()
        self.mapping = nn.Sequential(nn.Linear(16, 16), nn.LeakyReLU(0.2), nn.Linear(16, 16))
        self.seed = nn.Parameter(torch.randn(1, 8, 4, 4))
        self.styles = nn.ModuleList(nn.Linear(16, 16) for _ in range(3))
        self.stages = nn.ModuleList(
            nn.Sequential(
                nn.Upsample(scale_factor=2, mode=mode),
                nn.ReflectionPad2d(1),
                nn.Conv2d(8, 8, 3),
                nn.PReLU(8),
                nn.InstanceNorm2d(8),
            )
            for mode in ["nearest", "bilinear", "nearest"]
        )
        self.paint = nn.Sequential(nn.Conv2d(8, 12, 1), nn.PixelShuffle(2), nn.Tanh())

    def forward(self, latent: Tensor) -> Tensor:
        code = self.mapping(latent * torch.rsqrt(latent.square().mean(1, keepdim=True) + 1e-8))
        image: Tensor = self.seed
        for stage, style in zip(self.stages, self.styles, strict=True):
            scale, shift = style(code)[:, :, None, None].chunk(2, 1)
            image = stage(image) * (1 + scale) + shift
        return self.paint(image)


class PaddedEncoder(nn.Module):
    """Attends only to the tokens whose first feature is large enough, so its mask is computed."""

    def __init__(self) -> None:
        super().__init__()
        self.layer = nn.TransformerEncoderLayer(24, 3, 48, activation="gelu", batch_first=True)
        self.classify = nn.Linear(24, 6)

    def forward(self, tokens: Tensor) -> Tensor:
        hidden = tokens[:, :, 0] < -0.3
        kept = (~hidden).float().unsqueeze(2)
        encoded = self.layer(tokens, src_key_padding_mask=hidden)
        return self.classify((encoded * kept).sum(1) / kept.sum(1))


class Rcan(nn.Module):
    """Super-resolution by residual blocks with channel attention."""

    def __init__(self) -> None:
        super().__init__()
        self.head = nn.Conv2d(3, 12, 3, padding=1, padding_mode="replicate")
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(12, 12, 3, padding=1),
                nn.LeakyReLU(0.1),
                nn.Conv2d(12, 12, 3, padding=1),
                SqueezeExcitation(12, 4),
            )
            for _ in range(2)
        )
        self.tail = nn.Sequential(nn.Conv2d(12, 27, 3, padding=1), nn.PixelShuffle(3))

    def forward(self, image: Tensor) -> Tensor:
        features = self.head(image)
        for block in self.blocks:
            features = features + block(features)
        coarse = functional.interpolate(image, scale_factor=3, mode="bilinear", align_corners=True)
        return self.tail(features) + coarse


class Yolo(nn.Module):
    """Pyramid pooling, a feature pyramid, and a head that decodes its boxes from distributions."""

    def __init__(self) -> None:
        super().__init__()
        block = partial(Conv2dNormActivation, activation_layer=nn.SiLU)
        self.fine = nn.Sequential(block(3, 8, stride=2), block(8, 12, stride=2))
        self.coarse, self.pooled = block(12, 8, stride=2), block(24, 12, 1)
        self.merge = block(24, 12)
        self.heads = nn.ModuleList(nn.Conv2d(12, 4 * 4 + 3, 1) for _ in range(2))

    def forward(self, image: Tensor) -> Tensor:
        fine = self.fine(image)
        pyramid = [self.coarse(fine)]
        for _ in range(2):
            pyramid.append(functional.max_pool2d(pyramid[-1], 3, 1, 1))
        coarse = self.pooled(torch.cat(pyramid, 1))
        fine = self.merge(torch.cat([functional.interpolate(coarse, scale_factor=2), fine], 1))
        cells = torch.cat([self.heads[0](fine).flatten(2), self.heads[1](coarse).flatten(2)], 2)
        bins, classes = cells.split([16, 3], 1)
        sides = (bins.reshape(1, 4, 4, -1).softmax(2) * torch.arange(4.0)[:, None]).sum(2)
        near, far = sides.chunk(2, 1)
        return torch.cat([(far - near) / 2, near + far, classes.sigmoid()], 1)


def video() -> nn.Module:
    """Convolutions in 3-D that are factored into space and time, as in R(2+1)D."""
    return nn.Sequential(
        nn.Conv3d(3, 8, (1, 3, 3), (1, 2, 2), (0, 1, 1)),
        nn.BatchNorm3d(8),
        nn.ELU(),
        nn.Conv3d(8, 8, (3, 1, 1), padding=(1, 0, 0)),
        nn.GroupNorm(2, 8),
        nn.Mish(),
        nn.MaxPool3d(3, (1, 2, 2), 1),
        nn.Conv3d(8, 12, 3, padding=1, groups=4),
        nn.SELU(),
        nn.AvgPool3d(2, padding=1, count_include_pad=False),
        nn.Upsample(scale_factor=2.0, mode="trilinear"),
        nn.Conv3d(12, 4, 1),
        nn.Softplus(),
    )


IMAGE = (1, 3, 32, 32)
# Each one's maker, and the shape of its input.
NETWORKS: dict[str, tuple[Callable[[], nn.Module], tuple[int, ...]]] = {
    "deeplab": (DeepLab, (1, 3, 24, 24)),
    "densenet": (partial(models.DenseNet, 4, (3, 3), 8, 2, num_classes=10), IMAGE),
    "efficientnet": (efficientnet, IMAGE),
    "encoder": (PaddedEncoder, (2, 9, 24)),
    "googlenet": (googlenet, IMAGE),
    "gpt": (GptBlock, (1, 10, 32)),
    "rcan": (Rcan, (1, 3, 10, 12)),
    "shufflenet": (partial(models.ShuffleNetV2, [2, 2, 2], [8, 16, 24, 32, 48], 10), IMAGE),
    "speech": (Speech, (1, 12, 20)),
    "squeezenet": (squeezenet, (1, 3, 45, 45)),
    "style_generator": (StyleGenerator, (1, 16)),
    "swin": (
        partial(models.SwinTransformer, [4, 4], 12, [2, 1], [2, 4], [4, 4], num_classes=10),
        IMAGE,
    ),
    "video": (video, (1, 3, 4, 12, 12)),
    "yolo": (Yolo, IMAGE),
}
