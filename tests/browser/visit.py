"""Visits pages in one browser, and prints what is wrong with each as JSON. It runs on the Python of envs/browsers.yaml.

    visit.py chromium|firefox BROWSER DRIVER OUT PAGE...

OUT gets each page as printed, and a picture of its first figure in each colour scheme.
"""

import base64
import json
import os
import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.wait import WebDriverWait

CHECKS = Path(__file__).with_name("checks.js").read_text()
SCREENS = {"desktop": (1280, 800), "phone": (360, 740)}
SHEETS = {"A4": (21.0, 29.7), "Letter": (21.59, 27.94)}  # in cm
QUIET_FIREFOX = {
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.remote.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


class Chromium(webdriver.Chrome):
    def __init__(self, browser, driver):
        options = webdriver.ChromeOptions()
        options.binary_location = browser
        flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
        flags += " disable-component-update disable-sync" + " no-sandbox" * (os.geteuid() == 0)
        for flag in flags.split():
            options.add_argument(f"--{flag}")
        super().__init__(options, webdriver.ChromeService(driver))  # which listens on loopback

    def use_screen(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def use_scheme(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


class Firefox(webdriver.Firefox):
    def __init__(self, browser, driver):
        options = webdriver.FirefoxOptions()
        options.binary_location = browser
        options.add_argument("-headless")
        options.enable_bidi = True  # a window cannot be as narrow as a phone, but a viewport can
        for name, value in QUIET_FIREFOX.items():
            options.set_preference(name, value)
        # The colour scheme is a setting of the browser itself.
        super().__init__(options, webdriver.FirefoxService(driver, service_args=["--allow-system-access"]))

    def use_screen(self, width, height):
        self.browsing_context.set_viewport(
            context=self.current_window_handle, viewport={"width": width, "height": height}
        )

    def use_scheme(self, scheme):
        with self.context(self.CONTEXT_CHROME):
            setting = "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', arguments[0])"
            self.execute_script(setting, ["dark", "light"].index(scheme))


def ask(browser, call):
    return browser.execute_script(f"{CHECKS}\nreturn {call}")


def wait_for_media(browser, query):
    """A new setting reaches the page a little later."""
    WebDriverWait(browser, 60, poll_frequency=0.05).until(lambda _: ask(browser, f"matchMedia('({query})').matches"))


def press(browser, *keys):
    webdriver.ActionChains(browser, duration=0).send_keys(*keys).perform()
    return ask(browser, "focused()")


def keyboard_faults(browser):
    focus = press(browser, Keys.TAB)
    if focus["text"] != "Skip the navigation" or not focus["isSeen"]:
        yield "keyboard: the first stop is no visible link past the navigation"
    focus = press(browser, Keys.ENTER)
    if not focus["isInMain"]:
        yield "keyboard: the navigation is not skipped"
    if not browser.find_elements(By.CSS_SELECTOR, "table.data"):
        return
    while focus["isInMain"] and not focus["isBeforeTable"] and not focus["isInTable"]:
        focus = press(browser, Keys.TAB)
    if not focus["isSeen"] or focus["text"] != "Skip the table":
        yield "keyboard: no visible link leads past the table"
        return
    focus = press(browser, Keys.TAB, Keys.TAB)
    if not focus["isInTable"] or not focus["isSeen"]:
        yield "keyboard: a number has no visible focus"
    webdriver.ActionChains(browser, duration=0).key_down(Keys.SHIFT).send_keys(Keys.TAB * 2).key_up(
        Keys.SHIFT
    ).perform()
    if not press(browser, Keys.ENTER, Keys.TAB)["isPastFirstTable"]:
        yield "keyboard: the table is not skipped"


def print_page(browser, stem):
    for sheet, size in SHEETS.items():
        options = PrintOptions()
        options.page_width, options.page_height = size
        options.shrink_to_fit = False
        Path(f"{stem}-{sheet}.pdf").write_bytes(base64.b64decode(browser.print_page(options)))


def visit(browser, page, stem):
    browser.use_screen(*SCREENS["desktop"])
    browser.get(page.resolve().as_uri())
    height = browser.execute_script("return document.documentElement.scrollHeight")
    faults = [*keyboard_faults(browser), *ask(browser, "structureFaults()")]
    cells = ask(browser, "cellTexts()")
    for scheme in ("dark", "light"):
        browser.use_scheme(scheme)
        wait_for_media(browser, f"prefers-color-scheme: {scheme}")
        faults += [f"{scheme}: {fault}" for fault in ask(browser, f"colourFaults('{scheme}')")]
        for figure in browser.find_elements(By.TAG_NAME, "img")[:1]:
            figure.screenshot(f"{stem}-{scheme}.png")
    for screen, size in SCREENS.items():
        browser.use_screen(*size)
        wait_for_media(browser, f"width: {size[0]}px")
        faults += [f"{screen}: {fault}" for fault in ask(browser, "layoutFaults()")]
    if cells:
        print_page(browser, stem)
    return {"faults": faults, "height": height, "cells": cells, "stem": str(stem)}


def main(name, program, driver, out, *pages):
    with {"chromium": Chromium, "firefox": Firefox}[name](program, driver) as browser:
        found = {page: visit(browser, Path(page), Path(out, str(number))) for number, page in enumerate(pages)}
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
