from django.db import models
from wagtail import blocks
from wagtail.fields import RichTextField, StreamField
from wagtail.models import Page


def optional_link(to):
    return models.ForeignKey(to, models.SET_NULL, null=True, blank=True, related_name="+")


class HomePage(Page):
    pass


class Post(Page):
    day = models.DateField(null=True, blank=True)
    intro = RichTextField(blank=True)
    photo = optional_link("wagtailimages.Image")
    related = optional_link("wagtailcore.Page")
    body = StreamField([("heading", blocks.CharBlock()), ("paragraph", blocks.RichTextBlock())], blank=True)

    content_panels = (*Page.content_panels, "day", "intro", "photo", "related", "body")
